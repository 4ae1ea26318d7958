package com.example.shop;

import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.runtime.Micronaut;
import io.micronaut.serde.annotation.Serdeable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** The endpoints of examples/spring-boot, on Micronaut and Netty. */
@Controller
public class Shop {
    @Serdeable record Product(int id, String name, int category, BigDecimal price) {}
    @Serdeable record Line(int product, int quantity) {}
    @Serdeable record Order(String customer, List<Line> lines) {}
    @Serdeable record Receipt(String customer, BigDecimal total) {}

    private final DataSource database;

    Shop(DataSource database) throws SQLException {
        this.database = database;
        try (var connection = database.getConnection(); var statement = connection.createStatement()) {
            statement.execute("""
                create table product (id int primary key, name varchar(40), category int, price decimal(8, 2));
                create index on product (category);
                create table sale (id identity primary key, customer varchar(40), total decimal(10, 2));
                insert into product select x, 'Product ' || x, mod(x, 50), 1 + mod(x * 37, 9000) / 100.0 from system_range(1, 1000)""");
        }
    }

    public static void main(String[] args) {
        Micronaut.build(args).banner(false).start();
    }

    @Get("/health")
    Map<String, String> health() {
        return Map.of("status", "up");
    }

    @Get("/products/{id}")
    Product product(int id) throws SQLException {
        return query("select * from product where id = ?", id).getFirst();
    }

    @Get("/products")
    List<Product> products(@QueryValue int category) throws SQLException {
        return query("select * from product where category = ? order by price", category);
    }

    @Post("/orders")
    Receipt order(@Body Order order) throws SQLException {
        BigDecimal total = BigDecimal.ZERO;
        for (Line line : order.lines()) {
            total = total.add(product(line.product()).price().multiply(BigDecimal.valueOf(line.quantity())));
        }
        try (var connection = database.getConnection();
             var insert = connection.prepareStatement("insert into sale (customer, total) values (?, ?)")) {
            insert.setString(1, order.customer());
            insert.setBigDecimal(2, total);
            insert.executeUpdate();
        }
        return new Receipt(order.customer(), total);
    }

    private List<Product> query(String sql, int key) throws SQLException {
        try (var connection = database.getConnection(); var select = connection.prepareStatement(sql)) {
            select.setInt(1, key);
            var products = new ArrayList<Product>();
            for (var row = select.executeQuery(); row.next(); ) {
                products.add(new Product(row.getInt("id"), row.getString("name"), row.getInt("category"), row.getBigDecimal("price")));
            }
            return products;
        }
    }
}
