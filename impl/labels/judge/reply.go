package judge

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// gradeLine matches a line that is a number alone, or that ends by naming one as the grade, in words or
// in JSON. A gloss without digits may follow a named grade.
var gradeLine = sync.OnceValue(func() *regexp.Regexp {
	const number = `(-?\d+(?:\.\d+)?)`
	return regexp.MustCompile(`(?i)^` + number + `\.?$|(?:^|[.!{,] *)(?:final |relevance )*(?:grade|score|label|rating|relevance) *[:=] *` +
		number + `(?:\.?| *[,}]|, *\w+ *:\D*| +[(–—=-]\D*)$`)
})

// readGrade finds the grade that a reply gives. A number in a sentence is none, and neither are two grades
// that differ, as where the model repeats one that a document asks for.
func readGrade(reply string, scale rank.Scale) (grade float64, found bool) {
	// Some servers leave a model's reasoning in the reply.
	if end := strings.LastIndex(reply, "</think>"); end >= 0 {
		reply = reply[end+len("</think>"):]
	} else if strings.Contains(reply, "<think>") {
		return 0, false
	}
	markup := strings.NewReplacer("*", "", "#", "", "`", "", `"`, "")
	for line := range strings.Lines(markup.Replace(reply)) {
		match := gradeLine().FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			continue
		}
		value, err := strconv.ParseFloat(match[1]+match[2], 64)
		if err != nil || found && value != grade || !slices.Contains(scale, value) {
			return 0, false
		}
		grade, found = value, true
	}
	return grade, found
}
