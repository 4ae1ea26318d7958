//! Container images around a real cache. `live_containers` has those of real tools, with the JVM as the judge.

use std::fs;
use std::sync::LazyLock;

use aotscope::doctor::{Deployment, Diagnosis, ImageOptions, Outcome};
use serde_json::{Value, json};
use tar::EntryType;

use crate::archives::*;
use crate::support::*;

const LAUNCH: [&str; 4] = ["java", "-XX:AOTCache=app.aot", "-jar", "planted.jar"];
const RUNTIME_IMAGE_BYTES: usize = 1000;

static INFO: LazyLock<Value> = LazyLock::new(|| json(&["info", cache(26)]));

/// The fixture, as if its JDK had a small `lib/modules`. That keeps the images small.
static CACHE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut bytes = fs::read(cache(26)).unwrap();
    let size = INFO["requirements"]["runtime_image_size"].as_u64().unwrap().to_le_bytes();
    let at = bytes.windows(8).position(|it| it == size).unwrap();
    bytes[at..at + 8].copy_from_slice(&(RUNTIME_IMAGE_BYTES as u64).to_le_bytes());
    reseal(&mut bytes);
    bytes
});

fn jar(path: &str, more_seconds: u64) -> Layer {
    let recorded = |key: &str| INFO["requirements"]["class_path"][0][key].as_u64().unwrap();
    Layer::new().file_with(path, vec![0; recorded("size") as usize], |header| {
        header.set_mtime(recorded("modified") + more_seconds);
    })
}

fn runtime(home: &str) -> Parts {
    let identity = format!("\0{}\0", INFO["jvm"].as_str().unwrap());
    let files =
        [("lib/server/libjvm.so", identity.into()), ("lib/modules", vec![0; RUNTIME_IMAGE_BYTES])];
    files.map(|(path, bytes)| (format!("{home}/{path}"), bytes)).into()
}

pub fn good() -> Container {
    let base = Layer::new().file("opt/jdk/bin/java", "never run").file("bin/sh", "never run");
    let base = runtime("opt/jdk").iter().fold(base, |layer, (path, bytes)| layer.file(path, bytes));
    let start =
        json!({"Entrypoint": LAUNCH, "WorkingDir": "/app", "Env": ["PATH=/bin:/opt/jdk/bin"]});
    Container { layers: Vec::new(), start, architecture: "amd64" }
        .with_layer(base)
        .with_layer(jar("app/planted.jar", 0).file("app/app.aot", &*CACHE))
}

pub fn shell(script: &str) -> Container {
    good().with("Entrypoint", ["/bin/sh", "-c", script])
}

pub fn doctor(image: &Container, options: &[&str]) -> Run {
    run_with_input(&[&["doctor", "-"], options].concat(), &archive(&image.oci(PLAIN)))
}

#[track_caller]
pub fn diagnosis(image: &Container, options: &[&str]) -> Value {
    let run = doctor(image, &[&["--format", "json"], options].concat());
    let answer: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(run.code, i32::from(answer["outcome"] != "used"));
    answer
}

/// The outcome, and the kind of each problem. The fixture always has the risk of CPU-specific code.
#[track_caller]
pub fn answer(image: &Container, options: &[&str]) -> String {
    let answer = diagnosis(image, options);
    let mut words = strings(&answer["problems"], "kind");
    words.retain(|&kind| kind != "cpu-specific-code");
    words.insert(0, answer["outcome"].as_str().unwrap());
    words.join(" ")
}

#[test]
fn each_form_of_an_image_gives_what_its_cache_gives() {
    let (scratch, image) = (Scratch::new(), good());
    let expected = text(&["select", cache(26), "--format", "csv"]);
    write_folder(&image.oci(gzip), &scratch.path("folder"));
    let forms = [
        scratch.file("oci-plain.tar", archive(&image.oci(PLAIN))),
        scratch.file("oci-zstd.tar", archive(&image.oci(ZSTD))),
        scratch.file("docker-gzip.tar", archive(&image.docker(gzip))),
        scratch.file("docker.tar.gz", gzip(&archive(&image.docker(PLAIN)))),
        scratch.path("folder"),
    ];
    for form in &forms {
        assert!(text(&["select", form, "--format", "csv"]) == expected, "{form}");
        assert_eq!(json(&["doctor", form])["outcome"], "used", "{form}");
    }
    assert_eq!(run(&["diff", &forms[0], &forms[4], "--format", "csv"]).code, 0);
    text(&["report", &forms[1], "-o", &scratch.path("report.html")]);
}

#[test]
fn doctor_shows_the_launch_that_it_judged() {
    let variables = ["PATH=/bin:/opt/jdk/bin", "JAVA_OPTS=-Xmx1g -Xss1m", "PASSWORD=hunter2"];
    let image =
        shell("exec java $JAVA_OPTS -XX:AOTCache=app.aot -jar planted.jar").with("Env", variables);
    let options = ["--env", "JAVA_TOOL_OPTIONS=-XX:+UseZGC"];
    let launch = &diagnosis(&image, &options)["launch"];
    assert_eq!(
        launch["words"],
        json!(["java", "-Xmx1g", "-Xss1m", "-XX:AOTCache=app.aot", "-jar", "planted.jar"])
    );
    assert_eq!(launch["folder"], "/app");
    assert!(!launch.to_string().contains("hunter2"));
    // On Windows, the words are quoted for PowerShell.
    #[cfg(unix)]
    insta::assert_snapshot!(doctor(&image, &options).stdout);
}

#[test]
fn layers_hide_replace_and_link_as_a_container_would_see_them() {
    let over = |layer| answer(&good().with_layer(layer), &[]);
    let hidden = || Layer::new().file("app/.wh.planted.jar", "");
    assert_eq!(over(jar("app/planted.jar", 1)), "rejected file");
    assert_eq!(over(hidden()), "rejected does-not-start file");
    // An opaque folder keeps only what its own layer has, before or after the mark.
    let opaque = || jar("app/planted.jar", 0).file("app/.wh..wh..opq", "");
    assert_eq!(over(opaque()), "rejected cache-path");
    assert_eq!(over(opaque().file("app/app.aot", &*CACHE)), "used");
    for (kind, target) in [
        (EntryType::Link, "store/a.jar"),
        (EntryType::Symlink, "/store/a.jar"),
        (EntryType::Symlink, "../../../../store/a.jar"),
    ] {
        let image = good().with_layer(hidden()).with_layer(jar("store/a.jar", 0).link(
            kind,
            "app/planted.jar",
            target,
        ));
        assert_eq!(answer(&image, &[]), "used", "{target}");
    }
    // A file that is written through a link lands where the link leads.
    let linked = good().with_layer(Layer::new().link(EntryType::Symlink, "srv", "app"));
    assert_eq!(answer(&linked.with_layer(jar("srv/planted.jar", 1)), &[]), "rejected file");
}

#[test]
fn no_link_leads_out_of_an_image() {
    let scratch = Scratch::new();
    let outside = scratch.file("app.aot", &*CACHE);
    for target in [outside.clone(), format!("../../../../../..{outside}"), "app.aot".into()] {
        let image =
            good().with_layer(Layer::new().link(EntryType::Symlink, "app/app.aot", &target));
        assert_eq!(answer(&image, &[]), "rejected cache-path", "{target}");
    }
}

#[test]
fn a_cache_that_is_not_named_or_not_readable_is_rejected_with_the_fix() {
    let unnamed = good().with("Entrypoint", ["java"]).with("Cmd", ["-jar", "planted.jar"]);
    assert_eq!(answer(&unnamed, &[]), "rejected cache-not-named");
    assert_has(&doctor(&unnamed, &[]).stdout, &["-XX:AOTCache=/app/app.aot"]);
    assert_eq!(answer(&unnamed, &["--env", "JDK_JAVA_OPTIONS=-XX:AOTCache=app.aot"]), "used");

    let private = Layer::new().file_with("app/app.aot", &*CACHE, |header| header.set_mode(0o600));
    let private = good().with_layer(private);
    assert_eq!(answer(&private, &[]), "used");
    assert_eq!(answer(&private.with("User", "1000"), &[]), "rejected cache-permission");
}

#[test]
fn an_image_whose_user_cannot_start_it_is_rejected() {
    let with_mode = |path: &str, mode| {
        let mut files = good().layers.into_iter().flat_map(|layer| {
            let mut archive = tar::Archive::new(&layer[..]);
            let entries = archive.entries().unwrap().map(Result::unwrap);
            let wanted = entries.filter(|it| it.path().unwrap().to_str() == Some(path));
            Vec::from_iter(wanted.map(|mut it| {
                let mut bytes = Vec::new();
                std::io::Read::read_to_end(&mut it, &mut bytes).unwrap();
                (bytes, it.header().mtime().unwrap())
            }))
        });
        let (bytes, time) = files.next().unwrap();
        Layer::new().file_with(path, bytes, |header| {
            header.set_mode(mode);
            header.set_mtime(time);
        })
    };
    for (path, mode, as_root, as_other) in [
        ("app/planted.jar", 0o600, "used", "rejected file-permission"),
        ("opt/jdk/lib/modules", 0o640, "used", "used"),
        ("opt/jdk/lib/modules", 0o600, "used", "rejected file-permission"),
        ("opt/jdk/lib/server/libjvm.so", 0o700, "used", "rejected file-permission"),
        ("opt/jdk/bin/java", 0o744, "used", "rejected does-not-start"),
        ("opt/jdk/bin/java", 0o644, "rejected does-not-start", "rejected does-not-start"),
        ("bin/sh", 0o644, "rejected does-not-start", "rejected does-not-start"),
    ] {
        let image = shell("exec java -XX:AOTCache=app.aot -jar planted.jar")
            .with_layer(with_mode(path, mode));
        assert_eq!(
            [answer(&image, &[]), answer(&image.with("User", "1000"), &[])],
            [as_root, as_other],
            "{path}"
        );
    }

    let accounts = Layer::new()
        .file("etc/passwd", "app:x:1000:1000::/app:/bin/sh\n")
        .file("etc/group", "app:x:1000:\n");
    let image =
        shell("set -u; java -XX:AOTCache=$HOME/app.aot -jar planted.jar").with_layer(accounts);
    for (user, expected) in [("app", "used"), ("1000:app", "used"), ("4711", "rejected cache-path")]
    {
        assert_eq!(answer(&image.clone().with("User", user), &[]), expected, "{user}");
    }
    for user in ["nobody", "1000:nogroup"] {
        assert_eq!(answer(&good().with("User", user), &[]), "rejected does-not-start", "{user}");
    }
    assert_eq!(answer(&good().with("Env", ["PATH=/bin"]), &[]), "rejected does-not-start");
}

#[test]
fn a_script_that_does_not_reach_the_cache_is_never_used() {
    for (before, options, expected) in [
        ("set -eu", "$JAVA_OPTS", "rejected does-not-start"),
        ("GC=-XX:+UseZGC OPTS=\"$GC -Xss1m\"", "$OPTS", "rejected compressed-oops code-collector"),
        ("export JAVA_TOOL_OPTIONS; JAVA_TOOL_OPTIONS=-Xmx40g", "", "rejected compressed-oops"),
    ] {
        let image =
            shell(&format!("{before}; exec java {options} -XX:AOTCache=app.aot -jar planted.jar"));
        assert_eq!(answer(&image, &[]), expected, "{before}");
    }
    let split_at_commas =
        shell("IFS=,; O=-Da=1,-XX:+UseZGC; exec java $O -XX:AOTCache=app.aot -jar planted.jar");
    assert_has(&doctor(&split_at_commas, &[]).stderr, &["because of `IFS=`"]);
}

#[test]
fn a_shell_is_followed_only_as_far_as_nothing_has_to_be_run() {
    for script in [
        "java -XX:AOTCache=app.aot -jar planted.jar",
        "set -e; cd /; cd app && exec java -XX:AOTCache=${CACHE:-app.aot} -jar *.jar \"$@\"",
        "export JAVA_TOOL_OPTIONS=-XX:AOTCache=$PWD/app.aot\nexec java -jar 'planted.jar'",
    ] {
        assert_eq!(answer(&shell(script), &[]), "used", "{script}");
    }
    let unexported = "JAVA_TOOL_OPTIONS=-XX:AOTCache=app.aot; exec java -jar planted.jar";
    assert_eq!(answer(&shell(unexported), &[]), "rejected cache-not-named");

    let with_script = good().with_layer(Layer::new().file("app/start.sh", "#!/bin/sh\n"));
    for image in [
        shell("java $(cat options) -jar planted.jar"),
        shell("./migrate; java -jar planted.jar"),
        shell("java -jar planted.jar | tee log"),
        with_script.clone().with("Entrypoint", ["sh", "start.sh"]),
        with_script.with("Entrypoint", ["./start.sh"]),
    ] {
        let run = doctor(&image, &[]);
        assert_eq!(run.code, 2, "{run:?}");
        assert_has(&run.stderr, &["after `--`", "--pid"]);
        assert_eq!(answer(&image, &[&["--"], &LAUNCH[..]].concat()), "used");
    }
}

#[test]
fn options_choose_among_several_images_and_caches() {
    let scratch = Scratch::new();
    let broken =
        Container { architecture: "arm64", ..good().with_layer(jar("app/planted.jar", 1)) };
    let both = oci_layout(&[("shop:1", &good()), ("shop:2", &broken)], PLAIN);
    let both = scratch.file("both.tar", archive(&both));
    assert_has(
        &error(&["doctor", &both]),
        &["several images", "linux/amd64", "linux/arm64", "--platform"],
    );
    assert_has(&error(&["doctor", &both, "--platform", "s390x"]), &["no such image"]);
    assert_eq!(run(&["doctor", &both, "--platform", "linux/amd64"]).code, 0);
    assert_eq!(run(&["doctor", &both, "--tag", "shop:2"]).code, 1);

    let two = good().with_layer(Layer::new().file("other/next.bin", fs::read(cache(25)).unwrap()));
    let named = scratch.file("named.tar", archive(&two.oci(PLAIN)));
    let unnamed = scratch.file("unnamed.tar", archive(&two.with("Entrypoint", ["sh"]).oci(PLAIN)));
    assert_eq!(json(&["info", &named])["jvm"], INFO["jvm"]);
    assert_has(&error(&["info", &unnamed]), &["several caches", "/other/next.bin", "--cache"]);
    assert_eq!(
        json(&["info", &unnamed, "--cache", "/other/next.bin"])["jvm"],
        json(&["info", cache(25)])["jvm"]
    );

    let none = good().with_layer(Layer::new().file(".wh.app", ""));
    assert_has(
        &error(&["info", &scratch.file("none.tar", archive(&none.oci(PLAIN)))]),
        &["holds no AOT cache"],
    );
}

#[test]
fn a_gate_and_the_library_judge_an_image() {
    let scratch = Scratch::new();
    let image = scratch.file("good.tar", archive(&good().oci(PLAIN)));
    scratch.file("bad.tar", archive(&good().with_layer(jar("app/planted.jar", 1)).oci(PLAIN)));
    let check = |name: &str| {
        let file = scratch
            .file("gate.toml", format!("format_version = 1\n[[launch]]\nimage = '{name}'\n"));
        run(&["check", &image, "--expect", &file]).code
    };
    assert_eq!([check("good.tar"), check("bad.tar"), check("missing.tar")], [0, 1, 2]);

    let gate = scratch.file("gate.toml", "[[launch]]\nimage = 'good.tar'");
    assert_eq!(run(&["check", &scratch.file("same.aot", &*CACHE), "--expect", &gate]).code, 0);
    let of_other_cache = run(&["check", cache(26), "--expect", &gate]);
    assert_has(
        &of_other_cache.stdout,
        &["FAILED", "/app/app.aot, which is not the cache that is checked"],
    );

    let outcome = |deployment: Deployment| {
        Diagnosis::of_examination(&deployment.examine().unwrap()).outcome()
    };
    let open = || Deployment::open(&image, &ImageOptions::default()).unwrap();
    assert_eq!(outcome(open()), Outcome::Used);
    assert_eq!(outcome(open().with_variable("JAVA_TOOL_OPTIONS", "-Xmx40g")), Outcome::Rejected);
}

#[test]
#[cfg(unix)]
fn a_jpackage_folder_is_judged_by_its_launchers_file() {
    let scratch = Scratch::new();
    write_folder(&runtime("lib/runtime"), &scratch.path("Shop"));
    let files =
        [("bin/Shop".into(), b"never run".into()), ("lib/app/app.aot".into(), CACHE.clone())];
    write_folder(&files.into(), &scratch.path("Shop"));
    let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(scratch.path("Shop/bin/Shop"), runnable).unwrap();
    let jar = jar("Shop/lib/app/planted.jar", 0).bytes();
    tar::Archive::new(&jar[..]).unpack(scratch.path("")).unwrap();
    let doctor = |options: &str| {
        let main = "app.classpath=$APPDIR/planted.jar\napp.mainclass=Planted";
        scratch.file(
            "Shop/lib/app/Shop.cfg",
            format!("[Application]\n{main}\n\n[JavaOptions]\n{options}"),
        );
        // The fixture was trained with a relative path.
        run(&["doctor", &scratch.path("Shop"), "--workdir", &scratch.path("Shop/lib/app")])
    };
    let named = "java-options=-XX:AOTCache=$APPDIR/app.aot\n";
    assert_eq!(doctor(named).code, 0, "{:?}", doctor(named));
    assert_eq!(doctor(&format!("{named}java-options=-Xmx40g\n")).code, 1);
    assert_eq!(doctor("").code, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_process_that_is_no_jvm_or_has_ended_is_named_as_such() {
    assert_has(&error(&["doctor", "--pid", &std::process::id().to_string()]), &["it is no JVM"]);
    assert_has(&error(&["doctor", "--pid", "4294967295"]), &["no such process"]);
}

#[test]
fn the_usual_wrappers_are_followed_with_their_options() {
    let programs = ["tini", "dumb-init", "bash", "__cacert_entrypoint.sh"];
    let wrappers = programs
        .iter()
        .fold(Layer::new(), |layer, name| layer.file(&format!("bin/{name}"), "never run"));
    let image = good().with_layer(wrappers).with("Cmd", LAUNCH);
    for entry_point in [
        &["tini", "-e", "143", "--"][..],
        &["tini", "-p", "SIGTERM", "-g"],
        &["dumb-init", "--rewrite", "15:2", "-r", "1:0"],
        &[""],
        &["bash", "-o", "pipefail", "-c", "set -euo pipefail; exec \"$0\" \"$@\""],
        &["__cacert_entrypoint.sh"],
    ] {
        let image = image.clone().with("Entrypoint", entry_point);
        assert_eq!(answer(&image, &["--env", "USE_SYSTEM_CA_CERTS=1"]), "used", "{entry_point:?}");
    }
    assert_eq!(doctor(&shell("set -o pipefail; exec java"), &[]).code, 2);
}

#[test]
fn a_script_finds_the_home_of_the_images_user() {
    let accounts = Layer::new().file("etc/passwd", "shop:x:1000:1000::/app:/bin/sh");
    let image = shell("exec java -XX:AOTCache=$HOME/app.aot -jar planted.jar").with_layer(accounts);
    assert_eq!(
        [answer(&image, &[]), answer(&image.with("User", "shop"), &[])],
        ["rejected cache-path", "used"]
    );
}

#[test]
fn an_index_may_have_what_cannot_be_read() {
    let arm = Container { architecture: "arm", ..good() };
    let mut parts = oci_layout(&[("shop:1", &good()), ("shop:1", &arm)], PLAIN);
    parts.retain(|(_, bytes)| !bytes.starts_with(br#"{"architecture":"amd64""#));
    let layer = parts[0].0.replace("blobs/sha256/", "sha256:");
    let (_, index) = parts.last_mut().unwrap();
    let mut edited: Value = serde_json::from_slice(index).unwrap();
    edited["manifests"][1]["platform"] =
        json!({"os": "linux", "architecture": "arm", "variant": "v7"});
    edited["manifests"]
        .as_array_mut()
        .unwrap()
        .push(json!({"mediaType": "application/x-other", "digest": layer}));
    *index = edited.to_string().into();
    let by_platform =
        |platform| run_with_input(&["doctor", "-", "--platform", platform], &archive(&parts));
    assert_eq!(by_platform("linux/arm/v7").code, 0);
    assert_has(
        &by_platform("linux/amd64").stderr,
        &["no such image, only shop:1 for linux/arm/v7"],
    );
}

#[test]
fn an_unusual_layer_is_read_or_gets_its_true_reason() {
    let by_packing = |pack: Pack| run_with_input(&["doctor", "-"], &archive(&good().oci(pack)));
    let long_window: Pack = |bytes| {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.window_log(28).unwrap();
        std::io::Write::write_all(&mut encoder, bytes).unwrap();
        encoder.finish().unwrap()
    };
    assert_eq!(by_packing(long_window).code, 0);
    assert_has(&by_packing(|it| [b"\xfd7zXZ\0", it].concat()).stderr, &["packed with xz"]);
    assert_has(&by_packing(|it| [b"BZh91AY&SY", it].concat()).stderr, &["packed with bzip2"]);

    let of_kind =
        |kind| Layer::new().file_with("run/special", "", |header| header.set_entry_type(kind));
    let linked_pipe = of_kind(EntryType::Fifo).link(EntryType::Link, "run/again", "run/special");
    assert_eq!(answer(&good().with_layer(linked_pipe), &[]), "used");
    let sparse = Layer::new().file_with("x", "22 GNU.sparse.major=1\n", |header| {
        header.set_entry_type(EntryType::XHeader)
    });
    assert_has(
        &doctor(&good().with_layer(sparse.file("var/lastlog", "")), &[]).stderr,
        &["sparse file"],
    );

    let scratch = Scratch::new();
    scratch.file("manifest.json", "{}");
    scratch.file("version", "Directory Transport Version: 1.1\n");
    assert_has(&error(&["doctor", &scratch.path("")]), &["skopeo's `dir:` format"]);
}

#[test]
fn a_launch_from_a_subfolder_is_told_the_folder() {
    for launch in ["-jar ../planted.jar", "-cp planted.jar Planted"] {
        let image = shell(&format!("exec java -XX:AOTCache=../app.aot {launch}"))
            .with("WorkingDir", "/app/sub");
        assert_eq!(answer(&image, &[]), "rejected workdir", "{launch}");
        assert_has(&doctor(&image, &[]).stdout, &["Launch from /app,"]);
    }
}
