package aotscope.maven;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Fails the build unless a launch, or an image, uses its cache. */
@Mojo(name = "doctor", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class DoctorMojo extends ToolMojo {
    /** The words of production's command line, from java on. Without them, Jib's image is judged if there is one. */
    @Parameter(property = "aotscope.launch")
    List<String> launch = List.of();

    @Override
    void run() throws IOException, MojoExecutionException, MojoFailureException {
        File image = new File(buildFolder, "jib-image.tar");
        if (cache == null && launch.isEmpty() && image.isFile()) {
            cache = image;
        }
        gate("doctor", Stream.concat(Stream.of("--require-launch", "--"), launch.stream()).toList());
    }
}
