package report_test

import (
	"os"

	"github.com/rankspec/rankspec/impl/report"
)

func scores() *report.Report {
	return &report.Report{Title: "Mean scores", Blocks: []report.Block{report.Table{
		Header: []string{"run", "nDCG@10", "change"}, Keys: 1,
		Rows:  [][]string{{"007", "0.5000", "0%"}, {"=a_b&c", "0.7500", "50%"}, {`[x]\y`, "0.2500", "-50%"}},
		Marks: map[report.Cell]report.Mark{{Row: 1, Column: 1}: report.Better, {Row: 2, Column: 1}: report.Worse}, MarksMean: "007 (p < 0.05)",
	}}}
}

func ExampleTable_text() {
	_ = scores().Write(os.Stdout, report.Text, report.Options{})
	// Output:
	// Mean scores
	//
	//   run     nDCG@10  change
	//   007     0.5000       0%
	//   =a_b&c  0.7500↑     50%
	//   [x]\y   0.2500↓    -50%
	//
	// ↑ significantly better and ↓ significantly worse than 007 (p < 0.05).
}

func ExampleTable_csv() {
	_ = scores().Write(os.Stdout, report.CSV, report.Options{})
	// Output:
	// run,nDCG@10,nDCG@10 against 007 (p < 0.05),change
	// '007,0.5000,,0%
	// '=a_b&c,0.7500,better,50%
	// [x]\y,0.2500,worse,-50%
}

func ExampleTable_latex() {
	_ = scores().Write(os.Stdout, report.LaTeX, report.Options{})
	// Output:
	// \begin{table}
	// \centering
	// \caption{Mean scores. $\uparrow$ significantly better and $\downarrow$ significantly worse than 007 (p \textless{} 0.05).}
	// \begin{tabular}{lrr}
	// \hline
	// run & nDCG@10 & change \\
	// \hline
	// 007 & 0.5000 & 0\% \\
	// =a\_b\&c & 0.7500\rlap{$^\uparrow$} & 50\% \\
	// {[}x{]}\textbackslash{}y & 0.2500\rlap{$^\downarrow$} & -50\% \\
	// \hline
	// \end{tabular}
	// \end{table}
}

func ExampleTable_csvWithRepeatedNames() {
	table := report.Table{Header: []string{"run", "AP", "judged", "RR", "judged"}, Rows: [][]string{{"a", "0.5", "10%", "1", "20%"}}}
	_ = (&report.Report{Blocks: []report.Block{table}}).Write(os.Stdout, report.CSV, report.Options{})
	// Output:
	// run,AP,AP judged,RR,RR judged
	// a,0.5,10%,1,20%
}
