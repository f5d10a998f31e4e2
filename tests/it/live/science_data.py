"""Writes data with a hot spot at a known place into the working folder.

`small` makes the coarse files of tests/fixtures/data; otherwise the GRIB2 files have HRRR's own grid.
"""

import sys

import eccodes
import netCDF4
import numpy as np

IS_SMALL = sys.argv[1:] == ["small"]
DENVER = (39.74, -104.99)


def spot(latitudes, longitudes, centre, radius):
    across = ((longitudes - centre[1] + 180) % 360 - 180) * np.cos(np.radians(centre[0]))
    return np.exp(-((latitudes - centre[0]) ** 2 + across**2) / radius**2)


def message(keys):
    handle = eccodes.codes_grib_new_from_samples("regular_ll_sfc_grib2")
    for key, value in {"centre": 7, "dataDate": 20240115, "dataTime": 0, **keys}.items():
        eccodes.codes_set(handle, key, value)
    eccodes.codes_set(handle, "bitsPerValue", 8 if IS_SMALL else 16)
    eccodes.codes_set_values(handle, np.zeros(keys.get("Nx", keys.get("Ni")) * keys.get("Ny", keys.get("Nj"))))
    return handle, *(eccodes.codes_get_array(handle, key) for key in ("latitudes", "longitudes"))


def write(file, template, parameter, surface, level, values, hour=0):
    handle = eccodes.codes_clone(template)
    keys = {"parameterCategory": parameter[0], "parameterNumber": parameter[1], "typeOfFirstFixedSurface": surface}
    for key, value in {**keys, "scaleFactorOfFirstFixedSurface": 0, "scaledValueOfFirstFixedSurface": level}.items():
        eccodes.codes_set(handle, key, value)
    eccodes.codes_set(handle, "forecastTime", hour)
    eccodes.codes_set(handle, "bitsPerValue", 8 if IS_SMALL else 16)
    eccodes.codes_set_values(handle, values)
    eccodes.codes_write(handle, file)


def hrrr(hours):
    """The spot starts on Denver and moves east. The wind is from the west, and is stored along the grid's axes."""
    columns, rows, metres = (60, 36, 90_000) if IS_SMALL else (1799, 1059, 3000)
    template, latitudes, longitudes = message({
        "gridDefinitionTemplateNumber": 30, "shapeOfTheEarth": 6, "Nx": columns, "Ny": rows,
        "latitudeOfFirstGridPoint": 21138123, "longitudeOfFirstGridPoint": 237280472, "LaD": 38500000, "LoV": 262500000,
        "Latin1": 38500000, "Latin2": 38500000, "Dx": metres * 1000, "Dy": metres * 1000, "scanningMode": 64,
        "resolutionAndComponentFlags": 8,
    })  # fmt: skip
    turn = np.sin(np.radians(38.5)) * np.radians(longitudes - 262.5)
    for name, hour in hours.items():
        warmth = 270 + 40 * spot(latitudes, longitudes, (DENVER[0], DENVER[1] + hour), 0.5)
        with open(name, "wb") as file:
            write(file, template, (0, 0), 103, 2, warmth, hour)
            write(file, template, (0, 6), 103, 2, warmth - 10, hour)
            write(file, template, (3, 1), 101, 0, 100_000 + 50 * latitudes, hour)
            write(file, template, (2, 2), 103, 10, 10 * np.cos(turn), hour)
            write(file, template, (2, 3), 103, 10, 10 * np.sin(turn), hour)
            for level in (500, 850):
                write(file, template, (0, 0), 100, level * 100, warmth - (1000 - level) / 20, hour)


def model(name, kind):
    """North first and from 0 to 360, as most global files are. There are spots on Denver and on Fiji's date line."""
    step = 10 if IS_SMALL else 0.5
    latitudes, longitudes = np.arange(90, -90.1, -step), np.arange(0, 360, step)
    points = np.meshgrid(latitudes, longitudes, indexing="ij")
    with netCDF4.Dataset(name, "w", format=kind) as file:
        axes = {
            "time": ([0, 6, 12], "hours since 2024-01-15"),
            "plev": ([85000, 50000], "Pa"),
            "lat": (latitudes, "degrees_north"),
            "lon": (longitudes, "degrees_east"),
        }
        for axis, (values, units) in axes.items():
            file.createDimension(axis, None if axis == "time" else len(values))
            variable = file.createVariable(axis, "f8", (axis,))
            variable.units, variable[:] = units, values
        warmth = 270 + 40 * spot(*points, DENVER, 1.5) + 20 * spot(*points, (-17, -175), 3)
        for variable_name, long_name, standard_name, units, values in [
            ("tas", "Near-Surface Air Temperature", "air_temperature", "K", [warmth + hour for hour in range(3)]),
            ("psl", "Sea Level Pressure", "air_pressure_at_mean_sea_level", "Pa", [100_000 + 10 * points[0]] * 3),
            ("uas", "Eastward Near-Surface Wind", "eastward_wind", "m s-1", [3 + 0 * warmth] * 3),
            ("vas", "Northward Near-Surface Wind", "northward_wind", "m s-1", [4 + 0 * warmth] * 3),
            ("zg", "Geopotential Height", "geopotential_height", "m", [[1500 + 0 * warmth, 5500 + 0 * warmth]] * 3),
        ]:
            dimensions = [axis for axis in axes if axis != "plev" or variable_name == "zg"]
            variable = file.createVariable(variable_name, "f4", dimensions, zlib=kind == "NETCDF4")
            variable.setncatts({"long_name": long_name, "standard_name": standard_name, "units": units})
            variable[:] = values


def rain():
    """A millimetre falls each hour. The running total comes before the last six hours' share, and then after it."""
    with open("rain.grib2", "wb") as file:
        for start, end in [(0, 6), (0, 12), (6, 12), (12, 18), (0, 18)]:
            handle = eccodes.codes_grib_new_from_samples("regular_ll_sfc_grib2")
            keys = {"centre": 7, "productDefinitionTemplateNumber": 8, "parameterCategory": 1, "parameterNumber": 8}
            for key, value in {**keys, "typeOfStatisticalProcessing": 1, "stepRange": f"{start}-{end}"}.items():
                eccodes.codes_set(handle, key, value)
            eccodes.codes_set_values(handle, np.full(eccodes.codes_get_size(handle, "values"), float(end - start)))
            eccodes.codes_write(handle, file)


def groups():
    """Two groups share the root's grid and a name. A swath has its positions in a group beside its values."""
    with netCDF4.Dataset("groups.nc", "w") as file:
        for axis, values in {"lat": [30, 35, 40], "lon": [-110, -105, -100, -95]}.items():
            file.createDimension(axis, len(values))
            file.createVariable(axis, "f8", (axis,))[:] = values
        for path, value in {"forecast/tas": 280, "analysis/tas": 290, "forecast/deep/psl": 100_000}.items():
            file.createVariable(path, "f4", ("lat", "lon"))[:] = value
        file.createDimension("line", 3)
        file.createDimension("pixel", 3)
        down, across = np.mgrid[:3, :3]
        swath = {"navigation/latitude": 10 + down, "navigation/longitude": across + down / 2, "ocean/chlor": 2}
        for path, values in swath.items():
            file.createVariable(path, "f4", ("line", "pixel"))[:] = values


def forecast():
    """The 06Z run over two days, with the temperature and the wind at the ground, near it and aloft."""
    template, latitudes, _ = message({
        "dataTime": 600, "Ni": 3, "Nj": 3,
        "latitudeOfFirstGridPoint": 45_000_000, "latitudeOfLastGridPoint": 35_000_000,
        "longitudeOfFirstGridPoint": 250_000_000, "longitudeOfLastGridPoint": 260_000_000,
        "iDirectionIncrement": 5_000_000, "jDirectionIncrement": 5_000_000,
    })  # fmt: skip
    low = [((0, 0), 1, 0), ((0, 0), 103, 2), ((1, 1), 103, 2), ((2, 2), 103, 10), ((2, 3), 103, 10), ((3, 1), 101, 0)]
    aloft = [(parameter, 100, level) for parameter in [(0, 0), (2, 2), (2, 3)] for level in (25_000, 50_000)]
    with open("forecast.grib2", "wb") as file:
        for hour in range(0, 42, 6):
            for field in [*low, *aloft, ((3, 5), 100, 50_000)]:
                write(file, template, *field, 280 + 0 * latitudes, hour)


def seasons():
    """Each month of 2020 to 2022, which is 30 degrees warm from June to August and otherwise 0."""
    with netCDF4.Dataset("seasons.nc", "w", format="NETCDF3_CLASSIC") as file:
        axes = {
            "time": (np.arange(36) * 30.44 // 1 + 14, "days since 2020-01-01"),
            "lat": ([-60, -30, 0, 30, 60], "degrees_north"),
            "lon": (np.arange(0, 360, 30), "degrees_east"),
        }
        for axis, (values, units) in axes.items():
            file.createDimension(axis, len(values))
            variable = file.createVariable(axis, "f8", (axis,))
            variable.units, variable[:] = units, values
        variable = file.createVariable("sst", "i1", tuple(axes))
        variable.setncatts({"long_name": "Sea surface temperature", "units": "degC"})
        variable[:] = [np.full((5, 12), 30 if month % 12 in (5, 6, 7) else 0) for month in range(36)]


rain()
groups()
forecast()
seasons()
hrrr({"hrrr.grib2": 0, "day2.grib2": 1})
model("model.nc", "NETCDF4")
model("classic.nc", "NETCDF3_CLASSIC")
