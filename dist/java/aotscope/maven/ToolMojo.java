package aotscope.maven;

import aotscope.launcher.Binary;
import aotscope.launcher.LaunchException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** What the goals share: finding the cache, and running the binary. */
abstract class ToolMojo extends AbstractMojo {
    /** The exit code for a failed gate. Any higher one is an error. */
    static final int FAILED = 1;

    /** A cache or a container image. By default the one .aot file below the build folder, or else beside the POM. */
    @Parameter(property = "aotscope.cache")
    File cache;

    /** More options for the command. */
    @Parameter
    List<String> options = List.of();

    /** A binary to run in place of the one that the plugin brings. */
    @Parameter(property = "aotscope.executable")
    File executable;

    /** Whether to do nothing. */
    @Parameter(property = "aotscope.skip", defaultValue = "false")
    boolean skip;

    @Parameter(defaultValue = "${project.basedir}", readonly = true)
    File projectFolder;

    @Parameter(defaultValue = "${project.build.directory}", readonly = true)
    File buildFolder;

    abstract void run() throws IOException, MojoExecutionException, MojoFailureException;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipped");
            return;
        }
        try {
            run();
        } catch (IOException error) {
            throw new MojoExecutionException(error.toString(), error);
        }
    }

    /** Logs what the command prints, or fails the build with it. */
    final void gate(String command, List<String> arguments)
            throws IOException, MojoExecutionException, MojoFailureException {
        Process process = tool(command, arguments).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        switch (process.onExit().join().exitValue()) {
            case 0 -> printed.lines().forEach(getLog()::info);
            case FAILED -> throw new MojoFailureException(System.lineSeparator() + printed);
            default -> throw new MojoExecutionException(System.lineSeparator() + printed);
        }
    }

    final ProcessBuilder tool(String command, List<String> arguments) throws IOException, MojoExecutionException {
        List<String> words = new ArrayList<>(List.of(binary().toString(), command, cache().toString()));
        words.addAll(options);
        words.addAll(arguments);
        return new ProcessBuilder(words).directory(projectFolder);
    }

    private Path binary() throws MojoExecutionException {
        try {
            return executable == null ? Binary.unpacked() : executable.toPath();
        } catch (LaunchException error) {
            throw new MojoExecutionException(error.getMessage() + ". -Daotscope.executable=FILE names a binary.");
        }
    }

    private Path cache() throws IOException, MojoExecutionException {
        if (cache != null) {
            return cache.toPath();
        }
        List<Path> found = cachesBelow(buildFolder, Integer.MAX_VALUE);
        if (found.isEmpty()) {
            found = cachesBelow(projectFolder, 1);
        }
        return switch (found.size()) {
            case 1 -> found.get(0);
            case 0 -> throw new MojoExecutionException("There is no .aot file below " + buildFolder
                    + " or beside the POM. Train before this goal runs, or name the cache with <cache>.");
            default -> throw new MojoExecutionException("There are several caches: " + found + ". Name one with <cache>.");
        };
    }

    private static List<Path> cachesBelow(File folder, int depth) throws IOException {
        if (!folder.isDirectory()) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder.toPath().toRealPath(), depth)) {
            return files.filter(path -> path.toString().endsWith(".aot") && Files.isRegularFile(path)).sorted().toList();
        }
    }
}
