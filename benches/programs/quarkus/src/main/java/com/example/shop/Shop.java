package com.example.shop;

import io.quarkus.runtime.Startup;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/** The endpoints of examples/spring-boot, on Quarkus. */
@Startup
@Path("/")
public class Shop {
    public record Product(int id, String name, int category, BigDecimal price) {}
    public record Line(int product, int quantity) {}
    public record Order(String customer, List<Line> lines) {}
    public record Receipt(String customer, BigDecimal total) {}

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

    @GET @Path("/health")
    public Map<String, String> health() {
        return Map.of("status", "up");
    }

    @GET @Path("/products/{id}")
    public Product product(int id) throws SQLException {
        return query("select * from product where id = ?", id).getFirst();
    }

    @GET @Path("/products")
    public List<Product> products(@QueryParam("category") int category) throws SQLException {
        return query("select * from product where category = ? order by price", category);
    }

    @POST @Path("/orders")
    public Receipt order(Order order) throws SQLException {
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
