import pytest

from benchmarks import store, tables


@pytest.mark.parametrize("file", tables.PAGES, ids=lambda file: file.name)
def test_the_docs_show_the_current_results(file):
    page = file.read_text("utf-8")
    assert tables.PLACE.search(page)
    assert page == tables.filled(page), "stale tables: run python -m benchmarks.tables"


def test_a_speed_table_ends_in_the_geometric_mean(scratch):
    records = [{"pyg_ms": 8, "times_faster": ratio, "machine": "a CPU"} for ratio in (2, 8)]
    store.write_csv(store.RESULTS / "speed.csv", records)
    section = tables.section("speed")
    assert section.startswith("| pyg ms | times faster |\n| --- | --- |\n| 8 | 2 |\n")
    assert "4.00 times the speed" in section and "2.00 times at worst. Machine: a CPU." in section


def test_every_method_has_its_page():
    for info in tables.catalogue.zoo():
        assert f"## {info.name}\n" in (tables.DOCS[0].parent / "methods" / f"{info.family}.md").read_text(
            "utf-8"
        )


def test_a_cost_table_names_what_grows_too_fast(scratch):
    store.write_csv(store.RESULTS / "costs.csv", [{"call": "a", "growth": 12}, {"call": "b", "growth": 12.1}])
    assert tables.section("costs").endswith(
        "1 of the 2 cost at most 12 times as much on the larger input. The others are `b`."
    )


def test_a_preset_that_falls_short_does_not_count_as_sooner(scratch):
    scores = [(81.0, 2), (83.0, 8), (80.9, 1000)]
    records = [{"accuracy": score, "published": 82.0, "times_sooner": ratio} for score, ratio in scores]
    store.write_csv(store.RESULTS / "sooner.csv", records)
    assert "2 of the 3 presets" in (section := tables.section("sooner")) and "4.0 times sooner" in section


def test_the_second_tally_drops_hits_and_misses_alike():
    row = {"better": "higher", "published": "80", "untrained": "1"}
    records = [{**row, "method": name, "mean": mean} for name in ("dgi", "gmi") for mean in ("79", "78.9")]
    tally = tables.scores.tally([*records, {**records[0], "published": ""}])
    assert "2 of 4 rows" in tally and tally.endswith("(`gmi`): 1 of 2.")
    assert tables.scores.tally(records[:2]).endswith("1 of 2 rows.")
    assert tables.scores.tally(records[2:]).endswith("1 of 2 rows.")
