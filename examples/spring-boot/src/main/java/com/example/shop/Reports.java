package com.example.shop;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The endpoint that training leaves out, for `aotscope coverage` to find. */
@RestController
class Reports {
    record Category(int id, long products, BigDecimal meanPrice, int rank) {}

    private static final String BY_CATEGORY = """
            select category, count(*), avg(price), rank() over (order by avg(price) desc)
            from product where id <= 200 group by category""";

    private final JdbcClient database;

    Reports(JdbcClient database) {
        this.database = database;
    }

    @GetMapping("/reports/categories")
    List<Category> categories() {
        return database.sql(BY_CATEGORY)
                .query((row, number) -> new Category(row.getInt(1), row.getLong(2), row.getBigDecimal(3), row.getInt(4)))
                .list();
    }
}
