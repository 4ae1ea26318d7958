package com.example.drivers;

import java.io.IOException;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Builds an index with Lucene and searches it, and prints a line for each round. Its argument is the number of rounds. */
public final class Search {
    private static final String[] QUERIES = {"%s", "%s %s", "+%s +%s", "\"%s %s\"", "%s -%s"};

    private final Random random = new Random(1);
    private final StandardAnalyzer analyzer = new StandardAnalyzer();

    private Search() {}

    private String word() {
        return "w" + (int) Math.pow(3000, random.nextDouble());
    }

    private long round(Directory directory) throws IOException, ParseException {
        try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(analyzer))) {
            for (int number = 0; number < 800; number++) {
                Document document = new Document();
                String text = Stream.generate(this::word).limit(40).collect(Collectors.joining(" "));
                document.add(new TextField("text", text, Field.Store.YES));
                writer.addDocument(document);
            }
        }
        try (DirectoryReader reader = DirectoryReader.open(directory)) {
            IndexSearcher searcher = new IndexSearcher(reader);
            QueryParser parser = new QueryParser("text", analyzer);
            long hits = 0;
            for (int query = 0; query < 400; query++) {
                hits += searcher.search(parser.parse(QUERIES[query % QUERIES.length].formatted(word(), word())), 10).scoreDocs.length;
            }
            return hits;
        }
    }

    public static void main(String[] arguments) throws IOException, ParseException {
        Search search = new Search();
        for (int round = 1; round <= Integer.parseInt(arguments[0]); round++) {
            try (Directory directory = new ByteBuffersDirectory()) {
                System.out.println("round " + round + ": " + search.round(directory));
            }
        }
    }
}
