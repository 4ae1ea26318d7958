package aotscope.maven;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Fails the build unless the cache meets the expectations. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends ToolMojo {
    /** The expectations. */
    @Parameter(property = "aotscope.expect", defaultValue = "${project.basedir}/training.toml")
    File expect;

    /** Where the results go, as JUnit XML. */
    @Parameter(defaultValue = "${project.build.directory}/surefire-reports/TEST-aotscope.xml")
    File junit;

    @Override
    void run() throws IOException, MojoExecutionException, MojoFailureException {
        // After an error, a CI server must not find the results of an earlier build.
        Files.deleteIfExists(junit.toPath());
        Files.createDirectories(junit.toPath().getParent());
        ProcessBuilder asXml = tool("check", List.of("--expect", expect.toString(), "--format", "junit"));
        if (asXml.redirectOutput(junit).redirectError(Redirect.DISCARD).start().onExit().join().exitValue() > FAILED) {
            Files.delete(junit.toPath());
        }
        gate("check", List.of("--expect", expect.toString()));
    }
}
