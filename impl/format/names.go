package format

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// nameTest says whether a column's key, as [columnKey] makes it, is among some names.
type nameTest = func(key string) bool

func oneOf(keys ...string) nameTest {
	return func(key string) bool { return slices.Contains(keys, key) }
}

// The names that give a column its role. Where there are several tests, the earlier wins.
var (
	queryIDNames = oneOf("queryid", "qid", "topicid", "topic", "questionid")
	queryNames   = []nameTest{queryIDNames, oneOf("query", "querytext")}
	// PyTerrier's tables have the id in docno, and the index's own number in docid.
	docNames = []nameTest{
		oneOf("docno"),
		oneOf("docid", "corpusid", "documentid", "passageid", "productid", "pid", "did"),
		oneOf("doc", "document"),
	}
	scoreNames    = []nameTest{oneOf("score", "sim", "similarity")}
	distanceNames = []nameTest{oneOf("distance", "dist")}
	rankNames     = []nameTest{oneOf("rank"), oneOf("position", "docposition")}
	systemNames   = []nameTest{
		oneOf("system"), oneOf("systemid", "systemname"), oneOf("run"), oneOf("runid"), oneOf("runname", "runtag"), oneOf("snapshotname"),
		oneOf("ranker"), oneOf("retriever"), oneOf("engine"), oneOf("model", "modelname"), oneOf("method"), oneOf("experiment"), oneOf("variant"), oneOf("tag"),
	}
	textNames        = []nameTest{oneOf("text"), oneOf("contents", "content", "body", "passage", "abstract")}
	loggedQueryNames = oneOf("query", "querytext", "question", "searchterm", "searchquery", "keyword")
	countNames       = oneOf("count", "weight", "frequency", "freq", "searches", "volume")
)

func isGradeName(key string) bool {
	stem := strings.TrimRight(key, "0123456789")
	return oneOf("score", "rel", "relevant", "isrelevant")(key) ||
		slices.ContainsFunc([]string{"grade", "rating", "relevance", "label", "judgment", "judgement"},
			func(word string) bool { return strings.HasSuffix(stem, word) })
}

// The tests of a whole name that make its column a rival for a role. A rival is never read unless the user names it.
var (
	mayBeDistance = mentions("distance", "dist")
	mayBeScore    = mentions("score", "similarity", "sim", "logit", "prob", "probability", "distance", "dist")
	mayBeRank     = mentions("rank", "rerank", "position", "pos")
	mayBeGrade    = mentions("grade", "rating", "relevance", "relevancy", "relevant", "rel", "qrel", "label", "judgment", "judgement", "gain", "score")
	mayBeHits     = mentions("retrieved", "ranked", "reranked", "ranking", "result", "hit", "candidate", "prediction", "predicted")
)

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`) })

// isDetail is true of a name's last word when the column only describes another, as in rating_date.
var isDetail = oneOf("date", "time", "at", "by", "source", "count", "reason", "rationale", "explanation", "explain",
	"note", "comment", "scale", "meaning", "type", "name", "text")

// mentions returns a test for a name that has one of the words, alone or in the plural.
func mentions(wanted ...string) func(name string) bool {
	return func(name string) bool {
		words := wordPattern().FindAllString(name, -1)
		for i, word := range words {
			if words[i] = strings.ToLower(word); words[i] != "pos" {
				words[i] = strings.TrimSuffix(words[i], "s")
			}
		}
		if len(words) == 0 || isDetail(words[len(words)-1]) {
			return false
		}
		return slices.ContainsFunc(words, oneOf(wanted...)) || strings.HasSuffix(words[len(words)-1], wanted[0])
	}
}

// isLogHeader reports whether a line that names no id is a header still. The line "q1, query" is not.
func isLogHeader(keys []string) bool {
	return loggedQueryNames(keys[0]) || slices.ContainsFunc(keys, loggedQueryNames) && (len(keys) > 2 || slices.ContainsFunc(keys, countNames))
}
