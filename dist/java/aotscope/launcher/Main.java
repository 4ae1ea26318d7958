package aotscope.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs the binary from inside the jar, with the same arguments, streams and exit code. */
public final class Main {
    /** The binary's own exit code for an error. */
    private static final int ERROR = 2;

    private Main() {}

    /**
     * Ends with the binary's exit code.
     *
     * @param arguments those of the binary
     * @throws InterruptedException never, since nothing interrupts the main thread
     */
    public static void main(String[] arguments) throws InterruptedException {
        // Without this, Java on Windows drops the quotes inside an argument.
        System.setProperty("jdk.lang.Process.allowAmbiguousCommands", "false");
        try {
            List<String> command = new ArrayList<>(List.of(Binary.unpacked().toString()));
            for (String argument : arguments) {
                command.add(forBinary(argument));
            }
            Process process = new ProcessBuilder(command).inheritIO().start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            System.exit(process.waitFor());
        } catch (LaunchException | IOException error) {
            System.err.println("error: " + error.getMessage());
            System.exit(ERROR);
        }
    }

    private static String forBinary(String argument) throws LaunchException {
        if (argument.contains("\uFFFD")) {
            throw new LaunchException("Java lost a character of the argument `" + argument
                    + "`. Use a locale that has it, such as LC_ALL=C.UTF-8");
        }
        // A shell passes `<(command)` as an open file, and Java closes those for a child.
        if (argument.matches("/dev/fd/\\d+") && Platform.current().system().equals("Linux")) {
            return argument.replace("/dev", "/proc/" + ProcessHandle.current().pid());
        }
        return argument;
    }
}
