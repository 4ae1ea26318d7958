package aotscope.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.CRC32;

/** The binary for this platform, unpacked from the jar that holds this class. */
public final class Binary {
    static final String FOLDER_VARIABLE = "AOTSCOPE_CACHE_DIR";
    private static final String WAY_OUT =
            "Set " + FOLDER_VARIABLE + " to a folder of your own that can be written and allows programs to run";

    private Binary() {}

    /**
     * Unpacks the binary, unless an equal one is in the user's cache folder already.
     *
     * @return a file that was just compared with the one in the jar
     * @throws LaunchException if the jar has none for this platform, or the folder is of no use
     */
    public static Path unpacked() throws LaunchException {
        Platform platform = Platform.current();
        byte[] bundled = bundled(platform);
        Path file;
        try {
            file = platform.cacheFolder().resolve(folderName(bundled)).resolve(platform.fileName());
        } catch (InvalidPathException error) {
            throw new LaunchException("cannot name the cache folder: " + error.getMessage() + ". " + WAY_OUT);
        }
        // Java gives `?` as the home of a user who has none, as is common in containers.
        if (!file.isAbsolute()) {
            throw new LaunchException("the cache folder is no absolute path: " + file.getParent() + ". " + WAY_OUT);
        }
        try {
            if (!isReady(file, bundled)) {
                write(file, bundled);
            }
        } catch (IOException error) {
            // On Windows, a file cannot be replaced while whoever was faster runs it.
            if (!isReady(file, bundled)) {
                throw new LaunchException("cannot unpack into " + file.getParent() + " (" + error + "). " + WAY_OUT);
            }
        }
        if (!isReady(file, bundled)) {
            throw new LaunchException("programs may not run from " + file.getParent() + ". " + WAY_OUT);
        }
        return file;
    }

    private static byte[] bundled(Platform platform) throws LaunchException {
        String name = "/bin/" + platform.target() + "/" + platform.fileName();
        try (InputStream stream = Binary.class.getResourceAsStream(name)) {
            if (stream == null) {
                throw new LaunchException("this jar has no binary for " + platform.system() + " on " + platform.cpu()
                        + ". Build one from the source with `cargo install --locked --path .`, and run that");
            }
            return stream.readAllBytes();
        } catch (IOException error) {
            throw new LaunchException("this jar is damaged (" + error + "). Get it again");
        }
    }

    /** Keeps two versions apart. What makes a file safe to run is the comparison of all its bytes. */
    private static String folderName(byte[] bundled) {
        CRC32 checksum = new CRC32();
        checksum.update(bundled);
        return "bin-" + Long.toHexString(checksum.getValue());
    }

    private static boolean isReady(Path file, byte[] bundled) {
        try {
            return Files.isExecutable(file)
                    && Files.size(file) == bundled.length
                    && Arrays.equals(Files.readAllBytes(file), bundled);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** The file gets its name in one step, so a second launcher never sees half of it. */
    private static void write(Path file, byte[] bundled) throws IOException {
        Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "unpacking", null);
        try {
            Files.write(draft, bundled);
            draft.toFile().setExecutable(true);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
