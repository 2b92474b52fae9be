// Package engines lists the real engines that rankspec is proven on, and how to start each one's adapter.
//
// The adapters keep their dependencies to themselves: goengines is a module of its own, node and
// langchain have a package.json each, and the Python ones import what .ci/install provides.
package engines

import (
	"path/filepath"
	"slices"
)

// Engine is a real engine behind an adapter.
type Engine struct {
	// Name names the engine on the command line of regenerate, and its runs in fixtures/runs.
	Name  string
	Title string
	// Claim is the flags of verify certify for what the engine is taken to compute, at its own
	// defaults. Own, unless empty, is those that come closest to what it does compute.
	Claim, Own string
	// Command starts the adapter, and Version prints the engine's version. Both run at the top of the
	// checkout. OpenSearch is a server, and has neither.
	Command, Version []string
	// HasRuns says that fixtures/runs has its runs.
	HasRuns bool
	// Slow keeps it out of CI: it is slow to install or to run, or merges in the background and so varies.
	Slow bool
}

const (
	goModule = "conformance/engines/goengines"
	folder   = "conformance/engines/"
	// Debian packages Xapian and Whoosh for its own Python.
	debianPython = "/usr/bin/python3"
)

// All lists the engines. Peers is the folder that .ci/install fills.
func All(peers string) []Engine {
	const usual, lucene = "--set k1=1.2", "--contract lucene"
	const cosine, graph = "--contract dense", "--contract dense --min-recall 0.9"
	conda, large := filepath.Join(peers, "bin/python"), filepath.Join(peers, "engines/bin/python")
	rankBM25 := func(name, class, preset string) Engine {
		return python(conda, "rank_bm25", "rank_bm25", class).as(name, "rank_bm25 "+class, "--contract bm25", "--contract "+preset).withRuns()
	}
	sklearn, postgres := python(large, "sklearn", "scikit-learn").slow(), python(large, "postgres", "").slow()
	langchain := node("langchain", "langchain", "@langchain/community").slow()
	return []Engine{
		Engine{}.as("opensearch", "OpenSearch", usual, lucene).withRuns().slow(),
		Engine{}.as("opensearch-shards", "OpenSearch, 3 shards", lucene+" --shards 3", lucene+" --shards 3 --dfs").slow(),
		Engine{Command: goRun("./fts5"), Version: goRun("./fts5", "--version")}.as("fts5", "SQLite FTS5", usual, "--contract fts5").withRuns(),
		goEngine("bleve", "github.com/blevesearch/bleve/v2").as("bleve", "Bleve", usual, "--contract bleve").withRuns().slow(),
		goEngine("bluge", "github.com/blugelabs/bluge").as("bluge", "Bluge", usual, "").withRuns().slow(),
		python(debianPython, "xapian", "").reporting(debianPython, "-c", "import xapian; print(xapian.version_string())").
			as("xapian", "Xapian", "--set k1=1 --set b=0.5", "--contract xapian").withRuns(),
		python(debianPython, "whoosh", "whoosh").as("whoosh", "Whoosh", usual, usual+" --set idf=lucene-classic").withRuns().slow(),
		rankBM25("rank-bm25", "BM25Okapi", "rank-bm25"),
		rankBM25("rank-bm25-l", "BM25L", "rank-bm25-l"),
		rankBM25("rank-bm25-plus", "BM25Plus", "bm25-plus"),
		node("node", "minisearch", "minisearch").as("minisearch", "MiniSearch", usual+" --set b=0.7", "--contract minisearch").withRuns(),
		node("node", "wink", "wink-bm25-text-search").as("wink", "wink-bm25-text-search", usual, "--contract wink").withRuns(),
		node("node", "orama", "@orama/orama").as("orama", "Orama", usual, "--contract lexical").withRuns(),
		node("node", "lunr", "lunr").as("lunr", "lunr", usual, "--contract lexical"),
		node("node", "okapibm25", "okapibm25").as("okapibm25", "okapibm25", usual, ""),
		node("node", "fast-bm25", "fast-bm25").as("fast-bm25", "fast-bm25", usual, ""),
		langchain.as("langchain", "LangChain.js BM25Retriever", usual, ""),
		node("node", "elasticlunr", "elasticlunr").as("elasticlunr", "elasticlunr", "--contract tfidf", "--contract lexical"),
		sklearn.as("sklearn", "scikit-learn TfidfVectorizer", "--contract tfidf", "--contract tfidf --set idf=sklearn --set tf=raw --set norm=cosine"),
		postgres.reporting(condaVersion(large, "postgresql")...).as("postgres", "PostgreSQL ts_rank", "--contract lexical", ""),
		python(conda, "meilisearch", "").reporting(condaVersion(conda, "meilisearch")...).as("meilisearch", "Meilisearch", "--contract any", "").slow(),

		python(conda, "faiss", "", "IndexFlatL2").reporting(condaVersion(conda, "faiss")...).as("faiss-l2", "faiss IndexFlatL2", cosine+" --set metric=l2", cosine+" --set metric=l2-squared"),
		python(conda, "faiss", "", "IndexFlatIP").reporting(condaVersion(conda, "faiss")...).as("faiss-ip", "faiss IndexFlatIP", cosine+" --set metric=inner-product", ""),
		python(large, "hnswlib", "hnswlib").as("hnswlib", "hnswlib", graph, "").slow(),
		node("node", "usearch", "usearch", "f32").as("usearch", "USearch f32", graph, ""),
		node("node", "usearch", "usearch", "bf16").as("usearch-bf16", "USearch bf16", graph, ""),
		python(conda, "sqlite_vec", "").reporting(npmVersion("node", "sqlite-vec")...).as("sqlite-vec", "sqlite-vec", cosine+" --set metric=l2", ""),
		postgres.reporting(condaVersion(large, "pgvector")...).as("pgvector", "pgvector", cosine+" --set embedder=supplied", ""),

		langchain.reporting(npmVersion("langchain", "@langchain/classic")...).as("ensemble", "LangChain.js EnsembleRetriever", "--contract rrf --level order", ""),
		sklearn.as("sklearn-ndcg", "scikit-learn ndcg_score", "--contract ndcg", ""),
		Engine{}.as("opensearch-ndcg", "OpenSearch _rank_eval", "--contract ndcg", "--contract ndcg --set gain=exponential").slow(),
	}
}

func (e Engine) as(name, title, claim, own string) Engine {
	e.Name, e.Title, e.Claim, e.Own = name, title, claim, own
	return e
}

func (e Engine) withRuns() Engine {
	e.HasRuns = true
	return e
}

func (e Engine) slow() Engine {
	e.Slow = true
	return e
}

func (e Engine) reporting(version ...string) Engine {
	e.Version = version
	return e
}

func goRun(args ...string) []string { return append([]string{"go", "-C", goModule, "run"}, args...) }

func goEngine(adapter, module string) Engine {
	return Engine{Command: goRun("./" + adapter), Version: []string{"go", "-C", goModule, "list", "-m", "-f", "{{.Version}}", module}}
}

func node(project, adapter, name string, args ...string) Engine {
	return Engine{Command: slices.Concat([]string{"node", folder + project + "/" + adapter + ".js"}, args), Version: npmVersion(project, name)}
}

func npmVersion(project, name string) []string {
	return []string{"node", "-p", "require(process.argv[1]).version", "./" + folder + project + "/node_modules/" + name + "/package.json"}
}

func python(interpreter, adapter, distribution string, args ...string) Engine {
	return Engine{
		Command: slices.Concat([]string{interpreter, folder + "python/" + adapter + "_adapter.py"}, args),
		Version: []string{interpreter, "-c", "import importlib.metadata as m, sys; print(m.version(sys.argv[1]))", distribution},
	}
}

// condaVersion reads the record of a package that is installed beside a Python.
func condaVersion(interpreter, name string) []string {
	const script = "import json, pathlib, sys; print(json.load(next(pathlib.Path(sys.prefix, 'conda-meta').glob(sys.argv[1] + '-[0-9]*')).open())['version'])"
	return []string{interpreter, "-c", script, name}
}
