//! What a JVM's name says: `OpenJDK 64-Bit Server VM (25.0.2+10) for linux-amd64 JRE (25.0.2+10), built on …`.

/// 25. A debug build has a word before its version.
pub(crate) fn feature_release(jvm: &str) -> Option<u32> {
    let (_, version) = jvm.split_once(" VM (").or_else(|| jvm.split_once('('))?;
    let (version, _) = version.split_once(')').unwrap_or((version, ""));
    version.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// `linux-amd64`
pub(crate) fn platform(jvm: &str) -> Option<&str> {
    jvm.split_once(") for ")?.1.split(' ').next()
}

/// 2, of 25.0.2. A first release has none.
pub(crate) fn update(jvm: &str) -> u32 {
    let version = jvm.split_once(" VM (").map_or("", |(_, version)| version);
    let version = version.trim_start_matches(|c: char| !c.is_ascii_digit());
    let numbers = version.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or("");
    numbers.split('.').nth(2).and_then(|update| update.parse().ok()).unwrap_or(0)
}

pub(crate) fn is_windows(jvm: &str) -> bool {
    platform(jvm).is_some_and(|platform| platform.starts_with("windows"))
}

/// For a sentence about a file, which may name none.
pub(crate) fn named(jvm: &str) -> &str {
    if jvm.is_empty() { "a JVM that it does not name" } else { jvm }
}

/// Whether it is later than 28-ea+18, the last build that was seen to lack the precompiler of JEP 544.
pub(crate) fn is_past_last_without_precompiler(jvm: &str) -> bool {
    const LAST: (u32, u32) = (28, 18);
    let Some(release) = feature_release(jvm) else { return false };
    let rest = jvm.split_once(&format!("{release}")).map_or("", |(_, rest)| rest);
    let build = match rest.strip_prefix("-ea+") {
        Some(rest) => {
            rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok())
        }
        // A final release comes after every early one. A developer's own build has no number.
        None => rest.starts_with(['+', '.']).then_some(u32::MAX),
    };
    (release, build.unwrap_or(0)) > LAST
}
