package aotscope.launcher;

import java.nio.file.Path;

/** What differs between the systems that the jar runs on. */
record Platform(String system, String cpu) {
    static Platform current() {
        return new Platform(System.getProperty("os.name"), System.getProperty("os.arch"));
    }

    /** Rust's name for the platform. One that has no build gets a name that no binary has. */
    String target() {
        String rustCpu = cpu.equals("amd64") ? "x86_64" : cpu;
        if (isWindows()) {
            return rustCpu + "-pc-windows-gnu";
        }
        return rustCpu + switch (system) {
            case "Linux" -> "-unknown-linux-musl";
            case "Mac OS X" -> "-apple-darwin";
            default -> "-unknown";
        };
    }

    String fileName() {
        return isWindows() ? "aotscope.exe" : "aotscope";
    }

    /** The user's own folder for files that can be made again. */
    Path cacheFolder() {
        Path home = Path.of(System.getProperty("user.home"));
        Path usual;
        if (isWindows()) {
            usual = variable("LOCALAPPDATA", home.resolve("AppData/Local"));
        } else if (system.equals("Mac OS X")) {
            usual = variable("HOME", home).resolve("Library/Caches");
        } else {
            usual = variable("XDG_CACHE_HOME", variable("HOME", home).resolve(".cache"));
        }
        return variable(Binary.FOLDER_VARIABLE, usual.resolve("aotscope"));
    }

    private boolean isWindows() {
        return system.startsWith("Windows");
    }

    private static Path variable(String name, Path otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : Path.of(value);
    }
}
