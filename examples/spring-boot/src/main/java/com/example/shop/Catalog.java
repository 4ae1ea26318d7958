package com.example.shop;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Catalog {
    record Product(int id, String name, int category, BigDecimal price) {}

    private static final RowMapper<Product> PRODUCT = (row, number) ->
            new Product(row.getInt("id"), row.getString("name"), row.getInt("category"), row.getBigDecimal("price"));

    private final JdbcClient database;

    Catalog(JdbcClient database) {
        this.database = database;
    }

    @GetMapping("/health")
    Map<String, String> health() {
        return Map.of("status", "up");
    }

    @GetMapping("/products/{id}")
    Product product(@PathVariable int id) {
        return database.sql("select * from product where id = ?").param(id).query(PRODUCT).single();
    }

    @GetMapping("/products")
    List<Product> products(@RequestParam int category) {
        return database.sql("select * from product where category = ? order by price").param(category).query(PRODUCT).list();
    }
}
