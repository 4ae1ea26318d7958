package aotscope.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes the report on the cache. Its phase is before that of the gates, so a failed build has one too. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.POST_INTEGRATION_TEST, threadSafe = true)
public final class ReportMojo extends ToolMojo {
    /** Where the page goes. */
    @Parameter(property = "aotscope.page", defaultValue = "${project.build.directory}/reports/aotscope.html")
    File page;

    @Override
    void run() throws IOException, MojoExecutionException, MojoFailureException {
        Files.deleteIfExists(page.toPath());
        Files.createDirectories(page.toPath().getParent());
        gate("report", List.of("--output", page.toString()));
        getLog().info("Wrote " + page);
    }
}
