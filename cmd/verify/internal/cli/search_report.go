package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
)

func searchReport(result *retrieve.Explanation, docs []rank.Document, explain bool) *report.Report {
	r := &report.Report{Title: fmt.Sprintf("%s: %s", result.Ranker, result.Query)}
	if len(result.Hits) == 0 {
		r.Addf("No document matches.")
	} else {
		r.Add(searchHitTable(result, searchCaptions(result, docs)))
	}
	if len(result.Lists) > 1 {
		r.Add(report.Heading("The lists side by side"), sideBySide(result))
	}
	for _, list := range result.Lists {
		if len(list.Missing) > 0 {
			r.Addf("%s finds these terms in no document: %s", list.Name, strings.Join(list.Missing, ", "))
		}
	}
	for i, hit := range result.Hits {
		heading, lines := fmt.Sprintf("%d. %s", i+1, hit.ID), explainHit(result, hit)
		r.Cases = append(r.Cases, report.Case{Status: report.Pass, Name: heading, Summary: sixPlaces(hit.Score), Details: lines})
		if explain {
			r.Add(report.Heading(heading), report.Code(lines))
		}
	}
	return r
}

func sixPlaces(score float64) string { return strconv.FormatFloat(score, 'f', 6, 64) }

func searchHitTable(result *retrieve.Explanation, captions map[string]string) report.Table {
	fused := len(result.Lists) > 1
	table := report.Table{Header: []string{"rank", "document", "score"}}
	if fused {
		table.Header = append(table.Header, "votes")
	}
	table.Header = append(table.Header, "title")
	for i, hit := range result.Hits {
		row := []string{strconv.Itoa(i + 1), hit.ID, sixPlaces(hit.Score)}
		if fused {
			row = append(row, voteSummary(hit))
		}
		table.Rows = append(table.Rows, append(row, captions[captioned(hit)]+suppressionMark(hit)))
	}
	return table
}

func voteSummary(hit retrieve.Hit) string {
	var votes []string
	for _, vote := range hit.Votes {
		votes = append(votes, fmt.Sprintf("%s #%d", vote.List, vote.Rank))
	}
	return strings.Join(votes, ", ")
}

func suppressionMark(hit retrieve.Hit) string {
	switch {
	case hit.SuppressedBy != "":
		return fmt.Sprintf(" [suppressed by %s]", hit.SuppressedBy)
	case len(hit.Duplicates) > 0:
		return fmt.Sprintf(" [suppresses %s]", report.Names(hit.Duplicates))
	}
	return ""
}

// captioned is the document whose title stands for a hit: a collapsed parent may not be in the corpus.
func captioned(hit retrieve.Hit) string { return cmp.Or(hit.Votes[0].Chunk, hit.ID) }

// searchCaptions returns the start of each hit's title, or of its text where it has no title.
func searchCaptions(result *retrieve.Explanation, docs []rank.Document) map[string]string {
	const longest = 60
	captions := map[string]string{}
	for _, hit := range result.Hits {
		captions[captioned(hit)] = ""
	}
	for _, doc := range docs {
		if _, shown := captions[doc.ID]; shown {
			caption := []rune(strings.Join(strings.Fields(cmp.Or(doc.Title, doc.Text)), " "))
			if len(caption) > longest {
				caption = append(caption[:longest-1], '…')
			}
			captions[doc.ID] = string(caption)
		}
	}
	return captions
}

func sideBySide(result *retrieve.Explanation) report.Table {
	table := report.Table{Header: []string{"rank", "fused"}}
	for _, list := range result.Lists {
		table.Header = append(table.Header, list.Name, "score")
	}
	for i, hit := range result.Hits {
		row := []string{strconv.Itoa(i + 1), hit.ID}
		for _, list := range result.Lists {
			if i < len(list.Hits) {
				row = append(row, list.Hits[i].ID, sixPlaces(list.Hits[i].Score))
			} else {
				row = append(row, "", "")
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
