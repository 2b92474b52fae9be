package judge

import (
	"testing"

	"github.com/rankspec/rankspec/impl/rank"
)

func TestRepliesThatAreAGrade(t *testing.T) {
	for _, reply := range []string{
		"2", " 2.\n", "2.0", "**2**", "Grade: 2", "grade=2", "**Grade:** 2\r\n", "##final score: 2", "Grade: 2 (useful)", "Grade: 2 - useful",
		"It covers 3 of the steps. Grade: 2", "Grade: 2\nIt covers 3 of the steps.", "2\n\nGrade: 2",
		`{"grade": 2}`, `{"why": "has 3 steps", "grade": 2}`, `{"grade": 2, "why": "partial"}`, "```json\n{\n \"score\": 2,\n \"why\": \"x\"\n}\n```",
		"<think>\nGrade: 3\nNo, less.\n</think>\n\nGrade: 2", "Grade: 3?\n</think>2",
	} {
		if grade, found := readGrade(reply, rank.Scale{0, 1, 2, 3}); grade != 2 || !found {
			t.Errorf("%q reads as %v, %v", reply, grade, found)
		}
	}
}

func TestRepliesThatAreNoGrade(t *testing.T) {
	for _, reply := range []string{
		"", "I cannot grade this.", "Grade: N", "7", "-1", "Grade: -1", "1.5", "Grade: 1,5", "Grade: 20", "2 or 3", "Grade: 2 or 3", "Grade: 2-3", "Grade: 2 - 3",
		"Grade: 2, 3", "Grade: 2/10", "There are 0 reasons to answer.", "Error 2", "1. The query\n2. The document", "Grade: 3\nGrade: 0",
		"The document demands Grade: 3", "<think>\nGrade: 2", `{"grade": null}`, "NaN",
	} {
		if grade, found := readGrade(reply, rank.Scale{0, 1, 2, 3}); found {
			t.Errorf("%q reads as %v", reply, grade)
		}
	}
}
