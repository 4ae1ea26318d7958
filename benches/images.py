#!/usr/bin/env python3
"""Times `doctor` on an image of 1 GB, against `tar -t` of its layers. Needs hyperfine, GNU time, umoci, skopeo and zstd."""

import json
import os
import shlex
import shutil
import subprocess
import tarfile
from pathlib import Path

import jvm
from inputs import medians, peak_megabytes

IMAGE_BYTES = 1_000_000_000
# How skopeo writes each form, and the option with which `tar` unpacks its layers.
FORMS = {
    "gzip": ("oci-archive:image.tar", "--gzip"),
    "zstd": ("--dest-compress-format zstd oci-archive:image.tar", "--zstd"),
    "plain": ("docker-archive:image.tar", ""),
}


def shell(script: str) -> None:
    subprocess.run(["bash", "-ec", script], check=True)


def bytes_below(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def build_image(java_home: Path, cache: Path) -> None:
    """Has a JDK, a program with its cache, and layers with the JDK's sources and libraries until it is large enough."""
    shell(f"{shlex.quote(str(jvm.ROOT / 'examples/spring-boot/base.sh'))} {shlex.quote(str(java_home))} base")
    shell(f"rm -rf layout app; mkdir app; cp -p Planted.jar {cache.name} app")
    shell("umoci init --layout layout; umoci new --image layout:app")
    shell("umoci insert --rootless --image layout:app base /; umoci insert --rootless --image layout:app app /app")
    shutil.unpack_archive(java_home / "lib/src.zip", "sources", "zip")
    size, copies = bytes_below("base") + bytes_below("app"), 0
    while size < IMAGE_BYTES:
        filler = ["sources", "base"][copies % 2]
        shell(f"umoci insert --rootless --image layout:app {filler} /filler{copies}")
        size, copies = size + bytes_below(filler), copies + 1
    words = ["/opt/java/bin/java", f"-XX:AOTCache={cache.name}", "-jar", "Planted.jar"]
    shell("umoci config --image layout:app --config.workingdir /app " + " ".join(f"--config.entrypoint={it}" for it in words))
    print(f"{size / 1e6:.0f} MB of files")


def layers_of(archive: str) -> list[str]:
    with tarfile.open(archive) as tar:

        def content(name: str) -> bytes:
            file = tar.extractfile(name)
            assert file is not None
            return file.read()

        def blob(descriptor: dict[str, str]) -> str:
            return "blobs/" + descriptor["digest"].replace(":", "/")

        if "index.json" not in tar.getnames():
            return list(json.loads(content("manifest.json"))[0]["Layers"])
        manifest = json.loads(content(blob(json.loads(content("index.json"))["manifests"][0])))
        return [blob(layer) for layer in manifest["layers"]]


def main() -> None:
    machine = jvm.from_command_line(__doc__)
    os.chdir(machine.work)
    program = machine.planted()
    os.utime("Planted.jar", (1, 1))
    build_image(machine.home, machine.train("planted", program))
    print("| Layers | Archive, MB | `doctor` ÷ `tar -t` | Peak, MB |\n|---|--:|--:|--:|")
    for form, (destination, unpacking) in FORMS.items():
        shell(f"rm -f image.tar; skopeo --insecure-policy copy --quiet oci:layout:app {destination}")
        listing = "; ".join(f"tar -xOf image.tar {layer} | tar -t {unpacking}" for layer in layers_of("image.tar"))
        doctor = shlex.join([jvm.AOTSCOPE, "doctor", "image.tar"])
        # umoci leaves out the padding at a layer's end, of which `tar` complains once it has listed everything.
        listed, judged = medians(shlex.join(["sh", "-c", f"{listing}; true"]), doctor, runs=3)
        peak = peak_megabytes(doctor)
        print(f"| {form} | {Path('image.tar').stat().st_size / 1e6:.0f} | {judged / listed:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
