"""Where the importer starts the skater."""

import math

import pytest
from levels import box, floor, glb, obj, quad, turned, walls

GROUND = {"name": "ground", "faces": floor(-20, -20, 20, 20)}


def locator(name, x=0, y=0, z=0, degrees=0):
    return {"name": name, "translation": [x, y, z], "rotation": turned(degrees)}


@pytest.fixture
def start_in(importer):
    """Imports bare triangles, and gives the start's source, x, y and z."""

    def find(faces):
        start = importer.map(obj(level=faces))["start"]
        return start["source"], *(round(value, 3) for value in start["position"])

    return find


@pytest.mark.parametrize("name", ["start", "spawn", "Start"])
def test_the_levels_own_start_comes_first(importer, name):
    level = glb(GROUND, locator("plaza"), locator(name, 1, 0, 2, 8.836))
    result = importer.map(level, "--location", "plaza")

    assert result["start"]["source"] == "authored"
    assert result["start"]["position"] == [1, 0, 2]
    assert result["start"]["heading"] == pytest.approx(math.atan2(0.1536, 0.9881), abs=1e-4)
    assert round(result["start"]["heading_degrees"], 2) == 8.84
    assert [location["name"] for location in result["locations"]] == ["plaza"]


def test_a_locator_takes_its_parents_place(importer):
    parent = {**locator("group", 10, 0, 0, 90), "children": [locator("start", 0, 0, 2, 45)]}
    start = importer.map(glb(GROUND, parent))["start"]

    assert start["position"] == pytest.approx([12, 0, 0], abs=1e-5)
    assert start["heading_degrees"] == pytest.approx(135)


def test_then_the_chosen_location_and_then_the_only_one(importer):
    both = glb(GROUND, locator("plaza", 3), locator("bowl", 5))
    chosen = importer.map(both, "--location", "bowl")
    only = importer.map(glb(GROUND, locator("plaza", 3), {"translation": [9, 0, 9]}))

    assert (chosen["start"]["source"], chosen["start"]["position"][0]) == ("chosen", 5)
    assert (only["start"]["source"], only["start"]["position"][0]) == ("only", 3)
    assert chosen["warnings"] == only["warnings"] == []


@pytest.mark.parametrize(
    ("names", "arguments", "source"),
    [
        (["plaza", "bowl"], [], "ground"),
        (["plaza", "bowl"], ["--location", "pool"], "ground"),
        (["plaza"], ["--location", "pool"], "only"),
        (["plaza", "plaza"], ["--location", "plaza"], "ground"),
        (["start", "spawn"], [], "ground"),
    ],
)
def test_a_missing_or_ambiguous_location_lists_the_candidates(importer, names, arguments, source):
    result = importer.map(glb(GROUND, *(locator(name, 3) for name in names)), *arguments)

    assert result["start"]["source"] == source
    assert all(f"'{name}' at (3.0" in result["warnings"][0] for name in names)


def test_a_hall_whose_floor_is_wound_downward_starts_inside_and_not_on_the_roof(start_in):
    roof = floor(0, 0, 40, 40, 12, down=True) + floor(0, 0, 40, 40, 12.5)
    hall = floor(0, 0, 40, 40, down=True) + walls(0, 0, 40, 40, 0, 12) + roof
    assert start_in(hall) == ("ground", 20, 0, 20)


def test_a_loose_panel_at_the_corner_is_not_the_start(start_in):
    panel = floor(-1, -1, 1.5, 1.5, 20) + floor(-1, -1, 1.5, 1.5, 20, down=True)
    source, x, y, z = start_in(panel + floor(10, 10, 110, 110))

    assert (source, y) == ("ground", 0)
    assert (x, z) == pytest.approx((60, 60), abs=0.1)


@pytest.mark.parametrize(("across", "source", "y"), [(500, "ground", -3), (501, "origin", 1)])
def test_a_city_starts_above_its_streets_and_not_beneath(start_in, across, source, y):
    streets = floor(-2, -2, 4, 4) + floor(4, -2, across - 2, 4)
    assert start_in(streets + floor(-2, -2, 200, 4, -3))[::2] == (source, y)


def test_the_origin_rule_takes_the_nearest_triangle_that_is_wound_upward(start_in):
    near = [((6, 2, 0), (6, 2, 3), (9, 2, 0))]
    faces = floor(-1, -1, 1, 1, down=True) + floor(600, 0, 610, 10) + near
    assert start_in(faces) == ("origin", 7, 3, 1)


@pytest.mark.parametrize(("normal_y", "source"), [(0.951, "ground"), (0.949, "origin")])
def test_a_floor_has_a_normal_y_of_095(start_in, normal_y, source):
    rise = 2 * math.sqrt(1 - normal_y**2) / normal_y
    assert start_in(quad((0, 0, 0), (0, rise, 2), (4, rise, 2), (4, 0, 0)))[0] == source


@pytest.mark.parametrize(("gap", "y"), [(2.51, 0), (2.49, 2.49)])
def test_a_floor_has_two_and_a_half_meters_free_above_it(start_in, gap, y):
    assert start_in(floor(0, 0, 9, 9) + floor(0, 0, 9, 9, gap))[::2] == ("ground", y)


@pytest.mark.parametrize(("gap", "count"), [(0.009, 1), (0.011, 2)])
def test_faces_within_a_centimeter_are_one(importer, gap, count):
    importer.map(obj(level=floor(0, 0, 9, 9) + floor(0, 0, 9, 9, gap)))
    assert len(importer.check("--at", "2,3")["surfaces"]) == count


def test_the_middle_is_weighted_by_area_and_a_doubled_face_counts_once(start_in):
    doubled = floor(30, 0, 40, 10) + floor(30, 0, 40, 10, 0.005, down=True)
    _, x, _, z = start_in(floor(0, 0, 30, 30) + doubled)
    assert (x, z) == pytest.approx((17, 14), abs=0.05)


@pytest.mark.parametrize(
    ("distance", "depth", "moves"), [(24.9, 1.01, True), (25.1, 1.01, False), (24.9, 0.99, False)]
)
def test_real_ground_has_no_floor_a_meter_deeper_within_25(start_in, distance, depth, moves):
    pit = floor(distance, -0.1, distance + 0.2, 0.1, -depth)
    _, x, y, _ = start_in(floor(-20, -20, 20, 20) + pit)

    assert y == 0
    assert (x < -0.05) == moves


def test_real_ground_has_room_for_the_capsule(start_in):
    _, x, _, _ = start_in(floor(-9, -9, 9, 9) + quad((0, 0, -9), (0, 0, 9), (0, 2, 9), (0, 2, -9)))
    assert 0.5 <= abs(x) <= 0.61


def test_an_excluded_surface_is_not_real_ground(importer):
    level = obj(pond=floor(0, 0, 30, 9), shore=floor(30, 0, 40, 9))
    assert importer.map(level, "--surface", "pond=5")["start"]["position"][0] >= 30


@pytest.mark.parametrize(("height", "warned"), [(9.9, False), (10.1, True)])
def test_a_start_needs_ground_within_ten_meters(importer, height, warned):
    warnings = importer.map(glb(GROUND, locator("start", y=height)))["warnings"]
    assert warnings == ["the start has no ground within 10 m below it"] * warned


def test_check_warns_of_every_place_inside_a_closed_volume(importer):
    crate = {"faces": box(-2, -2, 2, 2, -1, 3)}
    pen = {"faces": walls(8, -2, 12, 2, 0, 3)}
    places = [locator("start"), locator("in the crate", 1), locator("in the pen", 10)]
    warning = "the start lies inside a closed volume"

    assert importer.map(glb(GROUND, crate, pen, *places))["warnings"] == [warning]
    assert importer.check()["warnings"] == [
        warning,
        "the destination 'in the crate' lies inside a closed volume",
    ]
    importer("check", importer.output, "--strict", code=1)
