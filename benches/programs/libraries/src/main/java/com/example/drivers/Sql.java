package com.example.drivers;

import io.trino.sql.SqlFormatter;
import io.trino.sql.parser.SqlParser;

/** Parses and formats queries with Trino's parser, and prints a line for each round. Its argument is the number of rounds. */
public final class Sql {
    private static final String[] QUERIES = {
        "SELECT c.name, sum(o.total * (1 - o.discount)) AS revenue FROM customers c JOIN orders o ON c.id = o.customer"
            + " WHERE o.placed >= DATE '2024-01-01' AND o.total > %d GROUP BY c.name HAVING count(*) > 2 ORDER BY revenue DESC LIMIT 10",
        "WITH recent AS (SELECT id, rank() OVER (PARTITION BY shop ORDER BY placed DESC) AS place FROM orders)"
            + " SELECT * FROM recent WHERE place <= %d UNION ALL SELECT id, 0 FROM returns WHERE reason IN ('late', 'broken')",
        "SELECT CASE WHEN price BETWEEN 1 AND %d THEN 'cheap' ELSE 'dear' END, CAST(weight AS decimal(10, 2)), coalesce(note, '')"
            + " FROM items i WHERE EXISTS (SELECT 1 FROM stock s WHERE s.item = i.id AND s.place LIKE 'north_') AND NOT i.hidden",
        "INSERT INTO totals (day, amount) SELECT date_trunc('day', placed), sum(total) + %d FROM orders LEFT JOIN refunds USING (id) GROUP BY 1",
    };

    private Sql() {}

    public static void main(String[] arguments) {
        SqlParser parser = new SqlParser();
        for (int round = 1; round <= Integer.parseInt(arguments[0]); round++) {
            long length = 0;
            for (int query = 0; query < 300; query++) {
                String text = QUERIES[query % QUERIES.length].replace("%d", Integer.toString(query));
                length += SqlFormatter.formatSql(parser.createStatement(text)).length();
            }
            System.out.println("round " + round + ": " + length);
        }
    }
}
