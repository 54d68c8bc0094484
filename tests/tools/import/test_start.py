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


@pytest.mark.parametrize(("across", "source", "y"), [(500, "ground", 0), (501, "origin", 1)])
def test_a_city_starts_above_its_streets_and_not_beneath(start_in, across, source, y):
    streets = floor(-2, -2, 4, 4) + floor(4, -2, across - 2, 4)
    assert start_in(streets + floor(-2, -2, 200, 4, -3))[::2] == (source, y)


def town(depth, skirt):
    """400 m across, with hollow buildings of 30 m and a plane under it all."""
    lots = [(x, z) for x in range(-175, 160, 40) for z in range(-175, 160, 40)]
    faces = floor(-200, -200, 200, 200) + floor(-200, -200, 200, 200, -depth)
    for x, z in lots:
        faces += walls(x, z, x + 30, z + 30, 0, 15) + floor(x, z, x + 30, z + 30, 15)
    return faces + (walls(-200, -200, 200, 200, -depth, 0) if skirt else [])


@pytest.mark.parametrize(("depth", "skirt"), [(3, False), (3, True), (30, True)])
def test_a_town_starts_in_a_street(start_in, depth, skirt):
    source, x, y, z = start_in(town(depth, skirt))

    assert (source, y) == ("ground", 0)
    assert (x + 175) % 40 > 30 or (z + 175) % 40 > 30


def plaza(half_hole):
    h = half_hole
    around = floor(-20, -20, -h, 20) + floor(h, -20, 20, 20)
    around += floor(-h, -20, h, -h) + floor(-h, h, h, 20)
    return around + floor(-h, -h, h, h, -3) + walls(-h, -h, h, h, -3, 0)


@pytest.mark.parametrize("half_hole", [1.5, 8])
def test_a_plaza_starts_beside_its_hole(start_in, half_hole):
    assert start_in(plaza(half_hole))[::2] == ("ground", 0)


def test_a_hole_with_stairs_out_of_it_is_good_ground(start_in):
    steps = [box(-8, 8 - 0.3 * (i + 1), -5, 8 - 0.3 * i, -3, -0.2 * (i + 1)) for i in range(14)]
    assert start_in(plaza(8) + [face for step in steps for face in step])[::2] == ("ground", -3)


@pytest.mark.parametrize(("far", "source", "y"), [(110, "ground", 0), (610, "origin", 1)])
def test_a_floating_panel_is_passed_over(start_in, far, source, y):
    halves = floor(10, 10, far, 40) + floor(10, 80, far, 110)
    panels = floor(-1, -1, 1.5, 1.5, 2) + floor(58, 58, 62, 62, -5)
    assert start_in(halves + panels)[::2] == (source, y)


def test_the_origin_rule_takes_the_nearest_triangle_that_is_wound_upward(start_in):
    near = [((6, 2, 0), (6, 2, 30), (36, 2, 0))]
    faces = floor(-9, -9, 5, 9, down=True) + floor(600, 0, 610, 10) + near
    assert start_in(faces) == ("origin", 16, 3, 10)


def test_the_only_location_is_passed_over_if_it_is_bad(importer):
    result = importer.map(glb({"faces": plaza(2)}, locator("lamp", y=-3)))

    assert (result["start"]["source"], result["start"]["position"][1]) == ("ground", 0)
    assert result["warnings"][0].startswith("the only location, 'lamp', is not used")


STEEP_PANEL = quad((40, 20, 40), (44, 20, 40), (44, 26, 44), (40, 26, 44))


@pytest.mark.parametrize(
    ("faces", "place", "warning"),
    [
        (plaza(2), (0, -3, 0), "is cut off: a skater can reach only 9 m²"),
        (plaza(2) + floor(50, 0, 53, 2, 9), (51, 9, 1), "is cut off: a skater can reach only 6 m²"),
        (plaza(2) + STEEP_PANEL, (42, 26, 42), "is on a slope from which a skater falls out"),
        (town(3, False), (0, -3, 0), "lies beneath the level's own ground"),
    ],
)
def test_a_bad_authored_start_is_kept_with_a_warning(importer, faces, place, warning):
    result = importer.map(glb({"faces": faces}, locator("start", *place)))

    assert result["start"]["position"] == list(place)
    assert [text[: len(warning) + 10] for text in result["warnings"]] == [f"the start {warning}"]
    importer("check", importer.output, "--strict", code=1)


@pytest.mark.parametrize(
    ("faces", "place"),
    [
        (box(-15, -15, 15, 15, 0, 6), (0, 0, 0)),
        (box(-60, -60, 60, 60, 0, 3), (0, 0, 0)),
        (floor(0, 0, 90, 90) + STEEP_PANEL, (42, 26, 42)),
        (floor(-40, -40, 40, 40) + box(-2, -2, 2, 2, 0, 3), (0, 3, 0)),
    ],
    ids=["hall", "low hall", "roll-in", "shed's roof"],
)
def test_a_place_with_a_way_on_passes_the_check(importer, faces, place):
    importer.map(glb({"faces": faces}, locator("start", *place)))
    importer("check", importer.output, "--strict")


@pytest.mark.parametrize(("door", "reach"), [(0.4, 100), (1.2, 200)])
def test_the_reach_goes_through_a_door_but_not_through_a_crack(importer, door, reach):
    wall = box(9.9, 0, 10.1, 5, 0, 3) + box(9.9, 5 + door, 10.1, 10, 0, 3)
    result = importer.map(glb({"faces": floor(0, 0, 20, 10) + wall}, locator("start", 2, 0, 2)))
    assert result["start"]["reach"] == pytest.approx(reach, rel=0.06)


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
        "the destination 'in the pen' is cut off: a skater can reach only 9 m² of ground from there",
    ]
    importer("check", importer.output, "--strict", code=1)
