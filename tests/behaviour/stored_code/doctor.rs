//! What `doctor` can prove of a build whose checks are known only from its source.

use super::*;
use crate::image::Image;
use crate::stand_in::HeaderForm;

#[test]
fn a_mismatch_drops_the_methods_and_all_else_is_unknown() {
    for header in [HeaderForm::Later, HeaderForm::CpuFeatures, HeaderForm::Newest] {
        let stored = Stored::new(Form { header, ..Form::default() }, |_| {});
        let image = Image::of(&stored.path);
        for (options, expected, code) in [
            ("", "unknown", "unknown"),
            ("-XX:+UseSerialGC", "unknown code-collector", "dropped"),
            ("-XX:UseAVX=0", "unknown code-cpu", "dropped"),
            (
                "-XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining",
                "unknown profiles-off code-flag",
                "dropped",
            ),
            ("--add-opens java.base/java.lang=ALL-UNNAMED", "rejected module-option", "dropped"),
        ] {
            let launch = format!("/jdk/bin/java {options} -jar planted.jar");
            assert_eq!(image.answer(&launch), expected, "{header:?} {options}");
            let answer: Value = serde_json::from_str(&image.run("json", &launch).stdout).unwrap();
            assert_eq!(answer["compiled_methods"], code, "{header:?} {options}");
        }
    }
    let stored = Stored::as_predicted();
    let image = Image::of(&stored.path);
    let printed = image.run("text", "/jdk/bin/java -XX:+UseSerialGC -jar planted.jar").stdout;
    insta::assert_snapshot!(printed);
}

/// A script stands in for the JVM, and writes the lines that 28-ea+20 is known to print.
#[test]
#[cfg(unix)]
fn confirm_settles_it_for_the_code_too() {
    use std::os::unix::fs::PermissionsExt;

    let stored = Stored::as_predicted();
    let image = Image::of(&stored.path);
    for (line, verdict, code) in [
        (
            "Loaded 700 AOT code entries from AOT Code Cache",
            "accepted the compiled methods too",
            "used",
        ),
        (
            "AOT Code Cache disabled: cpu features are incompatible",
            "without its compiled methods",
            "dropped",
        ),
        ("", "Whether it uses the compiled methods is not known", "unknown"),
    ] {
        let script = format!(
            "#!/bin/sh\nlog=${{_JAVA_OPTIONS#*file=\\\"}}\n\
             printf '%s\\n' 'java.lang.Object source: shared objects file' '{line}' >\"${{log%%\\\"*}}\"\n"
        );
        let java = image.root.file("jdk/bin/java", script);
        fs::set_permissions(&java, fs::Permissions::from_mode(0o755)).unwrap();
        let (cache, workdir) = (image.root.path("app/app.aot"), image.root.path("app"));
        let launch = ["--", &java, "-XX:AOTCache=app.aot", "-jar", "planted.jar"];
        let doctor = |format| {
            let options =
                ["doctor", &cache, "--workdir", &workdir, "--confirm", "--format", format];
            text(&[&options[..], &launch].concat())
        };
        assert_has(&doctor("text"), &[verdict]);
        let answer: Value = serde_json::from_str(&doctor("json")).unwrap();
        assert_eq!([&answer["outcome"], &answer["compiled_methods"]], ["used", code]);
    }
}
