import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Initialises the classes that a file lists, and then runs a program: Initialise LIST MAIN ARGS... */
public class Initialise {
    public static void main(String[] args) throws Exception {
        for (String name : Files.readAllLines(Path.of(args[0]))) {
            Class.forName(name);
        }
        Object rest = Arrays.copyOfRange(args, 2, args.length);
        Class.forName(args[1]).getMethod("main", String[].class).invoke(null, rest);
    }
}
