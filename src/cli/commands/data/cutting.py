"""Reads the layers that `data::cut` has chosen, and writes them as NetCDF or has the toolkit draw them.

The jobs come as JSON on standard input. One layer is held at a time, so a file may be larger than memory.
"""

# ruff: noqa: E402
from __future__ import annotations

import sys

# `python -c` would import from the working folder first.
sys.path[:] = [entry for entry in sys.path if entry]

import contextlib
import functools
import json
import logging
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Array = Any
Json = dict[str, Any]

# No field of temperatures on Earth lies wholly below this many kelvins.
COLDEST = 60
# Written into each frame, so that a later run can tell which ones it may replace.
MAKER = "zyra data frames"

try:
    import cftime
    import netCDF4
    import numpy as np
except ImportError as missing:
    sys.exit(f"error: the toolkit's Python lacks {missing.name}\n  hint: pip install 'zyra[processing,visualization]'")


@functools.lru_cache(maxsize=4)
def open_netcdf(path: str) -> Any:
    return netCDF4.Dataset(os.path.abspath(path))


def read_netcdf(path: str, name: str, index: dict[str, int], plane: list[str]) -> Array:
    variable = open_netcdf(path)[name]
    key = tuple(slice(None) if axis in plane else index.get(axis, 0) for axis in variable.dimensions)
    values = np.ma.filled(np.ma.asarray(variable[key], dtype="f8"), np.nan)
    return values if [axis for axis in variable.dimensions if axis in plane] == plane else values.T


def read_grib(path: str, layer: Json, key: str) -> Array:
    """Makes a message of the field's own sections, since NCEP packs several fields into one."""
    import eccodes

    body = b""
    with open(path, "rb") as file:
        for section in layer["sections"]:
            file.seek(section["start"])
            body += file.read(section["end"] - section["start"])
    start = b"GRIB\0\0" + bytes([layer["discipline"], 2]) + (len(body) + 20).to_bytes(8, "big")
    message = eccodes.codes_new_from_message(start + body + b"7777")
    try:
        missing = float(np.finfo("f4").max)
        eccodes.codes_set(message, "missingValue", missing)
        if not eccodes.codes_is_defined(message, key):
            sys.exit(f"error: ecCodes cannot tell where the points of {path} lie")
        values = eccodes.codes_get_double_array(message, key)
        values[values == missing] = np.nan
        if not eccodes.codes_is_defined(message, "Ni") or eccodes.codes_is_missing(message, "Ni"):
            return values[np.newaxis]
        columns, rows = (eccodes.codes_get_long(message, side) for side in ("Ni", "Nj"))
        scan = eccodes.codes_get_long(message, "scanningMode")
        is_by_columns, is_zigzag = scan & 0x20, scan & 0x10
        values = values.reshape((columns, rows) if is_by_columns else (rows, columns))
        if is_zigzag and key == "values":
            values[1::2] = values[1::2, ::-1].copy()
        return values.T if is_by_columns else values
    finally:
        eccodes.codes_release(message)


def on_sphere(latitudes: Array, longitudes: Array) -> Array:
    up, along = np.radians(latitudes), np.radians(longitudes)
    return np.stack([np.cos(up) * np.cos(along), np.cos(up) * np.sin(along), np.sin(up)], axis=-1)


class Cut:
    """The layers of one job, on its window and in its units."""

    def __init__(self, job: Json) -> None:
        self.job = job
        self.window = job["window"]
        self.stacks = job["variables"]
        if self.window and not self.window["picks"]:
            self.find_nearest()

    def find_nearest(self) -> None:
        """Gives each point of the window the nearest point of a curved grid, if one is near."""
        from scipy.spatial import cKDTree

        stack = self.stacks[0]
        layer = next(layer for levels in stack["layers"] for layer in levels if layer)
        path = self.job["files"][layer["file"]]
        if names := self.window["coordinates"]:
            latitudes, longitudes = (read_netcdf(path, name, {}, stack["plane"]) for name in names)
        else:
            latitudes, longitudes = (read_grib(path, layer, key) for key in ("latitudes", "longitudes"))
        points = on_sphere(latitudes, longitudes)
        # The diagonal of a typical large cell: a point farther than that from every other is outside the grid.
        sides = [np.linalg.norm(np.diff(points, axis=axis), axis=-1) for axis in (0, 1) if points.shape[axis] > 1]
        reach = 0.75 * max(float(np.nanpercentile(side, 99)) for side in sides)
        targets = on_sphere(*np.meshgrid(self.window["latitudes"], self.window["longitudes"], indexing="ij"))
        low, high = targets.min(axis=(0, 1)) - reach, targets.max(axis=(0, 1)) + reach
        near = np.flatnonzero(((points >= low) & (points <= high)).all(axis=-1))
        tree = cKDTree(points.reshape(-1, 3)[near], balanced_tree=False)
        distances, found = tree.query(targets, distance_upper_bound=reach)
        self.is_inside = np.isfinite(distances)
        if not self.is_inside.any():
            raise ValueError(f"{path} has no points in that box")
        self.nearest = near[np.where(self.is_inside, found, 0)]
        if self.job["turned"]:
            eastward = np.gradient(np.unwrap(np.radians(longitudes)), axis=1) * np.cos(np.radians(latitudes))
            self.angle = self.place(np.arctan2(np.gradient(np.radians(latitudes), axis=1), eastward))

    def place(self, values: Array) -> Array:
        if not self.window:
            return values
        if picks := self.window["picks"]:
            return values[np.ix_(*picks)]
        return np.where(self.is_inside, values.ravel()[self.nearest], np.nan)

    def read(self, number: int, time: int, level: int) -> Array:
        stack = self.stacks[number]
        layer = stack["layers"][time][level]
        if layer is None:
            return np.full((len(self.window["latitudes"]), len(self.window["longitudes"])), np.nan)
        path = self.job["files"][layer["file"]]
        if "sections" in layer:
            values = read_grib(path, layer, "values")
        else:
            values = read_netcdf(path, layer["path"], layer["index"], stack["plane"])
        leaves_kelvins = stack["offset"] < -273
        if leaves_kelvins and np.isfinite(values).any() and np.nanmax(values) < COLDEST:
            sys.exit(
                f"error: {stack['name']} stays below {COLDEST} K, so it is no temperature on that scale\n"
                "  hint: leave out --units; a difference is the same in K and in degC"
            )
        return self.place(values) * stack["factor"] + stack["offset"]

    def layer(self, number: int, time: int, level: int) -> Array:
        if self.job["speed"]:
            return np.hypot(self.read(0, time, level), self.read(1, time, level))
        for pair in self.job["turned"]:
            if number in pair:
                along, across = (self.read(part, time, level) for part in pair)
                turned = (along + 1j * across) * np.exp(1j * self.angle)
                return turned.real if number == pair[0] else turned.imag
        return self.read(number, time, level)

    def written(self) -> list[tuple[int, Json]]:
        if self.job["speed"]:
            return [(0, {**self.stacks[0], "name": "speed", "long_name": "Speed", "standard_name": ""})]
        return [(number, stack) for number, stack in enumerate(self.stacks) if not stack["is_helper"]]

    def series(self, number: int, level: int) -> Iterator[Array]:
        """Each time's values, after the means. Missing values count for nothing in a mean."""
        layers = (self.layer(number, time, level) for time in range(len(self.stacks[number]["layers"])))
        turn = self.stacks[number]["full_turn"]
        if not turn or not (self.job["area_mean"] or self.job["time_mean"]):
            yield from self.means(layers)
            return
        # Directions are averaged as arrows of one length. Those that cancel out have no mean.
        for arrow in self.means(np.exp(2j * np.pi * layer / turn) for layer in layers):
            yield np.where(np.abs(arrow) > 1e-6, np.round(np.angle(arrow) / (2 * np.pi), 7) % 1 * turn, np.nan)

    def means(self, layers: Iterator[Array]) -> Iterator[Array]:
        if self.job["area_mean"]:
            weights = np.cos(np.radians(self.window["latitudes"]))[:, np.newaxis] if self.window else 1.0
            yield from (np.nansum(layer * weights) / np.sum(np.isfinite(layer) * weights) for layer in layers)
        elif self.job["time_mean"]:
            total, count = 0.0, 0.0
            for layer in layers:
                total, count = total + np.nan_to_num(layer), count + np.isfinite(layer)
            yield total / count
        else:
            yield from layers


class Writer:
    """A NetCDF file. An axis with one value becomes a scalar, since the toolkit draws only two axes."""

    def __init__(self, file: Any, window: Json | None) -> None:
        self.file = file
        self.axes: dict[str, str] = {}
        file.setncatts({"Conventions": "CF-1.8"})
        if window:
            file.crs = "EPSG:4326"
            for name, key, units in (("lat", "latitude", "degrees_north"), ("lon", "longitude", "degrees_east")):
                file.createDimension(name, len(window[f"{key}s"]))
                axis = file.createVariable(name, "f8", (name,))
                axis.setncatts({"standard_name": key, "units": units})
                axis[:] = window[f"{key}s"]

    def axis(self, kind: str, values: list[float], attributes: Json) -> str:
        key = json.dumps([kind, values, attributes])
        if key not in self.axes:
            taken = sum(name.startswith(kind) for name in self.axes.values())
            name = self.axes[key] = f"{kind}_{taken + 1}" if taken else kind
            if len(values) > 1:
                self.file.createDimension(name, len(values))
            axis = self.file.createVariable(name, "f8", (name,) if len(values) > 1 else ())
            axis.setncatts(attributes)
            axis[...] = values if len(values) > 1 else values[0]
        return self.axes[key]

    def time_axis(self, stack: Json) -> str:
        if not stack["times"]:
            return self.axis("time", list(range(1, len(stack["layers"]) + 1)), {"long_name": "step"})
        parts = ([int(part) for part in re.findall(r"\d+", time)] for time in stack["times"])
        dates = [cftime.datetime(*numbers, calendar=stack["calendar"]) for numbers in parts]
        seconds = [(date - dates[0]).total_seconds() for date in dates]
        units = f"seconds since {dates[0]}"
        return self.axis("time", seconds, {"standard_name": "time", "units": units, "calendar": stack["calendar"]})

    def variable(self, stack: Json, axes: list[str], shape: tuple[int, ...], plane: list[str]) -> Any:
        for name, size in zip(plane, shape, strict=True):
            if name not in self.file.dimensions:
                self.file.createDimension(name, size)
        dimensions = [name for name in axes if name in self.file.dimensions] + plane
        variable = self.file.createVariable(stack["name"], "f4", dimensions, fill_value=np.nan)
        facts = {key: stack[key] for key in ("long_name", "standard_name", "units")}
        if stack["is_difference"] and stack["units"] in ("K", "degC", "degF"):
            facts["units_metadata"] = "temperature: difference"
        facts["coordinates"] = " ".join(name for name in axes if name not in dimensions)
        variable.setncatts({key: value for key, value in facts.items() if value})
        return variable


@contextlib.contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A folder whose files can be renamed to `path`, so that a failure leaves an earlier result as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".zyra-") as folder:
        yield Path(folder).resolve()


def write_subset(cut: Cut, output: Path) -> None:
    job = cut.job
    with scratch_beside(output) as scratch:
        with netCDF4.Dataset(scratch / "subset.nc", "w") as file:
            writer = Writer(file, None if job["area_mean"] else cut.window)
            file.source = ", ".join(os.path.basename(name) for name in job["files"])
            for number, stack in cut.written():
                has_times = not job["time_mean"] and len(stack["layers"]) > 1
                axes = [writer.time_axis(stack)] if has_times or stack["times"] and not job["time_mean"] else []
                if levels := stack["levels"]:
                    axes.append(writer.axis("level", levels["values"], {"units": levels["units"], "axis": "Z"}))
                plane = [] if job["area_mean"] else ["lat", "lon"] if cut.window else stack["plane"]
                variable, level_count = None, len(stack["layers"][0])
                for level in range(level_count):
                    for time, values in enumerate(cut.series(number, level)):
                        if variable is None:
                            variable = writer.variable(stack, axes, np.shape(values), plane)
                        variable[(*[time] * has_times, *[level] * (level_count > 1), ...)] = values
                if variable is not None and (job["time_mean"] or job["area_mean"]):
                    variable.cell_methods = "time: mean" if job["time_mean"] else "area: mean"
        os.replace(scratch / "subset.nc", output)


def shared_scale(mode: str, style: Json, stack: Json, low: float, high: float, columns: int) -> Json:
    """The options that give a colour or a length the same meaning in every frame."""
    from matplotlib.ticker import MaxNLocator

    if mode == "vector":
        arrows = columns * (style["density"] or 0.2)
        return {"scale": max(abs(low), abs(high), 1e-9) * arrows, "title": None}
    low, high = (found if style[name] is None else style[name] for name, found in (("vmin", low), ("vmax", high)))
    labels = {"label": style["label"] or stack["long_name"], "units": stack["units"] or None}
    if mode == "heatmap":
        return {**labels, "vmin": low, "vmax": high}
    levels = style["levels"] or "10"
    if levels.isdigit():
        levels = ",".join(f"{level:g}" for level in MaxNLocator(int(levels)).tick_values(low, high))
    return {**labels, "vmin": None, "vmax": None, "levels": levels}


def make_even(pictures: list[Path]) -> None:
    """Gives the pictures one size with even sides, without which H.264 refuses them."""
    from PIL import Image, PngImagePlugin

    mark = PngImagePlugin.PngInfo()
    mark.add_text("Software", MAKER)
    sizes = []
    for path in pictures:
        with Image.open(path) as picture:
            sizes.append(picture.size)
    width, height = (max(sides) + max(sides) % 2 for sides in zip(*sizes, strict=True))
    for path in pictures:
        canvas = Image.new("RGB", (width, height), "white")
        with Image.open(path) as picture:
            canvas.paste(picture, (0, 0))
        canvas.save(path, pnginfo=mark)


def earlier_frames(folder: Path) -> list[Path]:
    """The frames that an earlier run has left. Anyone else's would be replaced, or would end up in the video."""
    from PIL import Image

    frames = sorted(folder.glob("frame_*.png"))
    for frame in frames:
        maker = None
        with contextlib.suppress(OSError), Image.open(frame) as picture:
            maker = picture.info.get("Software")
        if maker != MAKER or not re.fullmatch(r"frame_\d{4,}\.png", frame.name):
            sys.exit(f"error: {str(frame)!r} was not made by `{MAKER}`\n  hint: choose another --output-dir")
    return frames


def draw_frames(cut: Cut, drawing: Json, output: Path) -> None:
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot
    from zyra.cli import main as toolkit

    logging.disable(logging.INFO)
    mode, written = drawing["mode"], cut.written()
    stack = written[0][1]
    output.mkdir(parents=True, exist_ok=True)
    stale_frames = earlier_frames(output)
    with scratch_beside(output / "frames") as scratch:
        count = len(stack["layers"])
        frames = [scratch / f"frame_{time:0{max(4, len(str(count)))}}.png" for time in range(count)]
        low, high, columns = np.inf, -np.inf, 0
        for time, frame in enumerate(frames):
            with netCDF4.Dataset(frame.with_suffix(".nc"), "w") as file:
                file.crs = "EPSG:4326"
                for number, part in written:
                    values = cut.layer(number, time, 0)
                    Writer(file, None).variable(part, [], values.shape, ["y", "x"])[...] = values
                    known, columns = values[np.isfinite(values)], values.shape[1]
                    low, high = known.min(initial=low), known.max(initial=high)
        if low > high:
            raise ValueError(f"{stack['name']} has no values there")
        options = {**drawing["style"], **shared_scale(mode, drawing["style"], stack, low, high, columns)}
        naming = ["uvar", "vvar"] if mode == "vector" else ["var"]
        options.update(zip(naming, (part["name"] for _, part in written), strict=True))
        title = options.pop("title")
        for time, frame in enumerate(frames):
            if mode != "vector":
                stamps = [title, *(stamp.replace("T", " ") for stamp in stack["times"][time : time + 1])]
                options["timestamp"] = "  ".join(filter(None, stamps)) or None
            given = {**options, "input": frame.with_suffix(".nc"), "output": frame}.items()
            words = [f"--{name}" for name, value in given if value is True]
            words += [f"--{name}={value}" for name, value in given if not isinstance(value, (bool, type(None)))]
            extent = ["--extent", *drawing["extent"]] if drawing["extent"] else []
            if code := toolkit(["visualize", mode, *words, *extent]):
                sys.exit(code)
            pyplot.close("all")
        make_even(frames)
        # Frames that a longer run has left would end up in the video.
        for stale in stale_frames:
            stale.unlink(missing_ok=True)
        for frame in frames:
            os.replace(frame, output / frame.name)


def main() -> None:
    np.seterr(invalid="ignore", divide="ignore")
    try:
        for job in json.load(sys.stdin):
            cut, output = Cut(job["cut"]), Path(job["output"])
            if "drawing" in job:
                draw_frames(cut, job["drawing"], output)
            else:
                write_subset(cut, output)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if os.environ.get("ZYRA_LOG"):
            raise
        sys.exit(f"error: {type(error).__name__}: {error}")


main()
