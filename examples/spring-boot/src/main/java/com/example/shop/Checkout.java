package com.example.shop;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Checkout {
    record Line(int product, int quantity) {}

    record Order(String customer, List<Line> lines) {}

    record Receipt(String customer, BigDecimal total) {}

    private final Catalog catalog;
    private final JdbcClient database;

    Checkout(Catalog catalog, JdbcClient database) {
        this.catalog = catalog;
        this.database = database;
    }

    @PostMapping("/orders")
    Receipt order(@RequestBody Order order) {
        BigDecimal total = order.lines().stream().map(this::price).reduce(BigDecimal.ZERO, BigDecimal::add);
        database.sql("insert into sale (customer, total) values (?, ?)").params(order.customer(), total).update();
        return new Receipt(order.customer(), total);
    }

    private BigDecimal price(Line line) {
        return catalog.product(line.product()).price().multiply(BigDecimal.valueOf(line.quantity()));
    }
}
