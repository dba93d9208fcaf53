from ndcore.study.results import Results

# As `ndcore study --output` writes it, with shorter curves. Such files must open in every later release.
FORMAT_1 = """{"format": 1, "command": "ndcore study iris --learners nb", "versions": {"ndcore": "0.1.0"},
"settings": {"folds": 5, "repeats": 2, "seed": 0}, "runs": [
{"dataset":"iris","kind":"uci","rows":150,"features":4,"classes":3,"learner":"nb","seconds":0.01,
"scores":{"nd":[0.9,0.8,0.95,1.1,0.05]},"curves":{"f1":[0.9],"f2":[0.9],"precision":[0.9],"recall":[0.9]}}
]}"""


def test_results_saved_in_format_1_open_whole():
    results = Results.from_json(FORMAT_1)
    assert (results.command, results.settings["folds"]) == ("ndcore study iris --learners nb", 5)
    assert results.scores.loc[0, "rule":].tolist() == ["nd", 0.9, 0.8, 0.95, 1.1, 0.05]
    assert results.runs[0]["curves"]["recall"] == [0.9]
