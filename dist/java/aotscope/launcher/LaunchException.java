package aotscope.launcher;

/** The binary cannot be started. The message says why, and what to do. */
public final class LaunchException extends Exception {
    private static final long serialVersionUID = 1;

    LaunchException(String message) {
        // A path may hold anything, and must not steer a terminal.
        super(message.replaceAll("\\p{Cc}", "?"));
    }
}
