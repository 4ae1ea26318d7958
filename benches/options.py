#!/usr/bin/env python3
"""Tries every flag and option that a JDK lists against a cache, and writes what the JVM did to formats/options/.

With AOTSCOPE_ONLY_PROPERTIES=1 it tries only the properties again, which takes minutes.
"""

import json
import os
import re
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import jvm
from options_lab import DROPS_CODE, FINE, NO_START, UNLOCK, Flag, Lab

Value = float | str
Item = TypeVar("Item")
Result = TypeVar("Result")

K, M, G = 1 << 10, 1 << 20, 1 << 30
SIZES = [256 * K, M, 16 * M, 100 * M + 1, 512 * M, 2 * G]
HEAP_SIZES = [8 * G + 1, 30 * G, 256 * G]
HEAP_FLAG = re.compile(r"HeapSize|MaxRAM$|MaxDirectMemorySize|MaxMetaspaceSize|NewSize$|HeapBaseMinAddress")
# If both have one effect, any text is taken to have it.
ANY_TEXT = ["x", "no/such/folder/x y"]
TEXTS = {"NativeMemoryTracking": ["off", "summary", "detail"], "AOTMode": ["off", "auto", "on", "required"],
         "CompilationMode": ["default", "quick-only", "high-only"], "CompileCommand": ["quiet"],
         "ShenandoahGCMode": ["satb", "generational"], "ShenandoahGCHeuristics": ["adaptive", "compact", "static"]}
# A value that fails by default may start beside these, and is then never called a certain failure.
OTHER_MODES = {"-XX:TieredStopAtLevel=1": ["TieredStopAtLevel", "TieredCompilation", "CompilationMode"],
               "-XX:+UseSerialGC": ["UseSerialGC", "UseParallelGC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC"]}
# What `--help` and `-X` list without its values, or do not list.
MORE_OPTIONS = """-server -client -verbose -verbosegc -verbose:class -verbose:module -verbose:gc -verbose:jni -noverify -Xfuture
    -Xverify:all -Xverify:remote -Xverify:none -noclassgc -debug -esa -dsa -enablesystemassertions -disablesystemassertions
    -ea -da -enableassertions -disableassertions -fullversion --full-version -h -help -d64 -Xincgc -Xprof --illegal-access=permit
    --illegal-access=deny --finalization=enabled --finalization=disabled""".split()
CHOICES = ["--illegal-native-access", "--illegal-final-field-mutation", "--sun-misc-unsafe-memory-access"]
# The JVM lists only the properties that it sets. These are the ones that launches often have.
MORE_PROPERTIES = """java.security.egd=file:/dev/./urandom java.security.egd=file:/dev/urandom java.awt.headless=true
    java.util.logging.manager java.util.logging.config.file java.util.logging.SimpleFormatter.format java.net.preferIPv4Stack
    java.net.preferIPv6Addresses java.rmi.server.hostname java.protocol.handler.pkgs java.security.properties
    java.locale.providers java.util.concurrent.ForkJoinPool.common.parallelism jdk.virtualThreadScheduler.parallelism
    jdk.tls.ephemeralDHKeySize
    jdk.tls.client.protocols jdk.attach.allowAttachSelf jdk.nio.maxCachedBufferSize sun.net.inetaddr.ttl sun.io.useCanonCaches
    jdk.module.showModuleResolution jdk.module.validation jdk.util.jar.enableMultiRelease jdk.util.jar.version file.encoding=UTF-8
    stdout.encoding=UTF-8 stderr.encoding=UTF-8 sun.jnu.encoding=UTF-8 user.timezone user.country user.region
    java.naming.factory.initial java.naming.factory.url.pkgs java.naming.provider.url java.net.useSystemProxies
    java.security.auth.login.config java.security.debug java.security.krb5.conf java.security.krb5.kdc java.security.krb5.realm
    java.security.policy java.util.prefs.systemRoot java.util.prefs.userRoot java.util.secureRandomSeed
    jdk.http.auth.proxying.disabledSchemes jdk.http.auth.tunneling.disabledSchemes jdk.httpclient.allowRestrictedHeaders
    jdk.httpclient.connectionPoolSize jdk.httpclient.keepalive.timeout jdk.httpclient.HttpClient.log
    jdk.lang.Process.launchMechanism
    jdk.serialFilter jdk.serialSetFilterAfterRead jdk.tls.maxHandshakeMessageSize jdk.tls.namedGroups jdk.tls.server.protocols
    jdk.tls.rejectClientInitiatedRenegotiation jdk.tracePinnedThreads jdk.virtualThreadScheduler.maxPoolSize
    jdk.xml.entityExpansionLimit jdk.xml.maxOccurLimit jdk.xml.totalEntitySizeLimit com.sun.jndi.ldap.connect.pool.timeout
    com.sun.jndi.ldap.object.trustURLCodebase com.sun.net.ssl.checkRevocation com.sun.security.enableAIAcaIssuers
    com.sun.security.enableCRLDP sun.awt.fontconfig sun.java2d.renderer sun.net.client.defaultConnectTimeout
    sun.net.client.defaultReadTimeout sun.net.http.allowRestrictedHeaders sun.net.inetaddr.negative.ttl
    sun.rmi.dgc.client.gcInterval sun.rmi.dgc.server.gcInterval sun.security.krb5.debug
    sun.security.ssl.allowUnsafeRenegotiation""".split()
REGION_TABLE, REGION_BYTES, CODE_REGION, CODE_SETTINGS = 24, 96, 4, range(48, 192)


def each(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def values_of(flag: Flag) -> list[Value]:
    """An odd value among them shows whether the flag takes only multiples."""
    if flag.type == "bool":
        return [0, 1]
    if flag.type.startswith("ccstr"):
        return [*ANY_TEXT, *TEXTS.get(flag.name, [])]
    default = float(flag.default) if flag.type == "double" else int(flag.default)
    low, high = flag.range or (-1 if flag.type.startswith("int") else 0, 1 << 31 if flag.type.endswith("int") else 1 << 62)
    values: set[float] = {0, 1, default, default // 2, int(default * 3 // 4) | 1, 2 * default, 8 * default + 1}
    if not 1 < default < 1 << 40:
        values |= {2, 7, 64, 1001}
    if flag.name.endswith("StackSize"):
        values.add(default // 4)
    if high <= 100:
        values |= {int(low), int(high), int(high * 3 // 4)}
    if flag.type in ("size_t", "uint64_t") or "CodeCacheSize" in flag.name:
        values |= {*SIZES, *(HEAP_SIZES if HEAP_FLAG.search(flag.name) else [])}
    most = HEAP_SIZES[-1] if HEAP_FLAG.search(flag.name) else max(2 * G, default if default < 1 << 53 else 0)
    return [value for value in sorted(values) if low <= value <= min(high, most)]


def typed(flag: Flag, value: Value) -> list[str]:
    word = f"-XX:{'+' if value else '-'}{flag.name}" if flag.type == "bool" else f"-XX:{flag.name}={value}"
    return [UNLOCK[flag.lock], word] if flag.lock else [word]


def by_effect(results: Sequence[tuple[Value, str]]) -> dict[str, object]:
    effects = dict(results)
    if len({effects.get(text) for text in ANY_TEXT}) == 1 and ANY_TEXT[0] in effects:
        effects = {"*": effects[ANY_TEXT[0]]} | {value: it for value, it in effects.items() if value not in ANY_TEXT}
    return {effect: [value for value, it in effects.items() if it == effect] for effect in sorted(set(effects.values()))}


def code_settings(cache: bytes) -> bytes:
    (start,) = struct.unpack_from("<Q", cache, REGION_TABLE + CODE_REGION * REGION_BYTES + 24) if cache else (0,)
    return cache[start:start + CODE_SETTINGS.stop]


def stored_at(lab: Lab, flag: Flag, value: Value) -> int | None:
    """Where the stored code records the flag: the only place at which training with a value gives that value."""
    usual, changed = code_settings(lab.cache.read_bytes()), code_settings(lab.train(typed(flag, value)))
    if isinstance(value, str) or flag.type == "double" or not 0 <= value < 1 << 31 or not changed:
        return None
    size = 1 if flag.type == "bool" else 4
    wanted = int(value).to_bytes(size, "little")
    places = [at for at in CODE_SETTINGS[::size] if changed[at:at + size] == wanted != usual[at:at + size]]
    return places[0] if len(places) == 1 else None


def sweep_flag(lab: Lab, flag: Flag, names: set[str]) -> dict[str, object]:
    launches = [(value, *lab.launch(typed(flag, value))) for value in values_of(flag)]
    row: dict[str, object] = {"type": flag.type, "lock": flag.lock, "range": flag.range}
    row |= by_effect([(value, effect) for value, effect, _ in launches])
    failures = [(value, printed) for value, effect, printed in launches if effect == NO_START]
    # A line that says why the cache is rejected names AOTCache too, and is not about why the JVM stopped.
    messages = [re.sub(r".*\[aot *\].*", "", printed[:600]) for _, printed in failures]
    related = {word for message in messages for word in re.findall(r"\w+", message) if word in names}
    for mode, flags in OTHER_MODES.items():
        if any(lab.launch([mode, *typed(flag, value)])[0] != NO_START for value, _ in failures[-1:] + failures[:-1][-1:]):
            related.update(flags)
    row["related"] = sorted(related - {flag.name}) or None
    dropping = [value for value, effect, _ in launches if effect == DROPS_CODE]
    row["stored_at"] = stored_at(lab, flag, dropping[-1]) if dropping else None
    return row


def ignored_flags(lab: Lab, library: bytes, listed: set[str]) -> list[str]:
    """The JVM no longer lists them, and only warns."""
    names = {name.decode() for name in re.findall(rb"(?<=\0)[A-Z][A-Za-z0-9]{3,60}(?=\0)", library)} - listed
    file = lab.machine.work / "names"
    file.write_text("\n".join(f"-XX:+{name}" for name in sorted(names)))
    printed = lab.printed("-XX:+IgnoreUnrecognizedVMOptions", f"@{file}", "-version")
    return sorted(set(re.findall(r"Ignoring option (\w+);", printed)))


def sweep_options(lab: Lab) -> dict[str, object]:
    lines = (lab.printed("--help") + lab.printed("-X")).splitlines()
    words = {match[1] for line in lines if (match := re.match(r" {4}(-[-\w:?@]+)(?: {2,}|\s*$| [a-z]|\t)", line))}
    words |= {*MORE_OPTIONS, *(f"{name}={choice}" for name in CHOICES for choice in ("allow", "warn", "debug", "deny"))}
    results = list(zip(sorted(words), each(lambda word: lab.launch([word])[0], sorted(words)), strict=True))
    starting = [word for word, effect in results if effect != NO_START]
    in_variable = each(lambda word: lab.launch([], variable=word)[0], starting)
    launcher_only = [word for word, effect in zip(starting, in_variable, strict=True) if effect == NO_START]
    return by_effect(results) | {"launcher_only": launcher_only}


def sweep_properties(lab: Lab, library: bytes) -> dict[str, dict[str, object]]:
    names = set(re.findall(r"^ {4}([a-z][\w.]+) = ", lab.printed("-XshowSettings:properties", "-version"), re.M))
    names |= {name.decode() for name in re.findall(rb"(?<=\0)(?:java|jdk|sun)(?:\.[a-z]\w*)+(?=\0)", library)}
    values = {name: [*ANY_TEXT, "true"] for name in names}
    for name, _, value in (it.partition("=") for it in MORE_PROPERTIES):
        values.setdefault(name, [*ANY_TEXT, "true"]).extend([value] if value else [])

    def sweep(name: str) -> dict[str, object]:
        return by_effect([(value, lab.launch([f"-D{name}={value}"])[0]) for value in values[name]])

    return dict(zip(sorted(values), each(sweep, sorted(values)), strict=True))


def log_words(lab: Lab) -> dict[str, object]:
    text = lab.printed("-Xlog:help")
    lists = {kind: re.findall(rf"Available log {kind}: *\n(.*)", text)[0] for kind in ("levels", "decorators", "tags")}
    return {kind: re.findall(r"\w+", words) for kind, words in lists.items()}


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(it)}" for key, it in value.items() if it is not None) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1 << 53:
        return str(int(value))
    return json.dumps(value)


def rows_of(table: Mapping[str, object]) -> list[str]:
    return [f"{key} = {toml(value)}" for key, value in table.items()]


def main() -> None:
    lab = Lab(jvm.from_command_line(__doc__))
    assert lab.launch([])[0] == FINE, "this JDK does not use its own cache"
    library, flags = (lab.machine.home / "lib/server/libjvm.so").read_bytes(), lab.flags()
    names = {flag.name for flag in flags}
    identity = re.search(r"VM \((\d+)([^)]*)\) for (\S+)", lab.printed("-Xinternalversion"))
    assert identity
    file = jvm.ROOT / f"formats/options/jdk{identity[1]}.toml"
    properties = {json.dumps(name): row for name, row in sweep_properties(lab, library).items()}
    if os.environ.get("AOTSCOPE_ONLY_PROPERTIES"):
        table = "\n".join(rows_of(properties))
        file.write_text(re.sub(r"(?s)(?<=\[properties\]\n).*?(?=\n\n)", lambda _: table, file.read_text()))
        return
    tables: dict[str, Mapping[str, object]] = {
        "": {"platform": identity[3], "ignored_flags": ignored_flags(lab, library, names)},
        "[log]": log_words(lab),
        "[options]": sweep_options(lab),
        "[properties]": properties,
        "[flags]": dict(zip((flag.name for flag in flags), each(lambda flag: sweep_flag(lab, flag, names), flags), strict=True)),
    }
    lines = [f"# What JDK {identity[1]}{identity[2]} did with each option. benches/options.py writes it."]
    for title, rows in tables.items():
        lines += ["", title] * bool(title) + rows_of(rows)
    file.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
