// LangChain.js: BM25Retriever searches, and EnsembleRetriever fuses.
import { EnsembleRetriever } from '@langchain/classic/retrievers/ensemble';
import { BM25Retriever } from '@langchain/community/retrievers/bm25';
import { body, serve } from '../node/serve.js';

let stored;

await serve({
  index({ docs }) {
    stored = docs.map((doc) => ({ id: doc.id, pageContent: body(doc), metadata: {} }));
  },
  async search({ query, k }) {
    const found = await BM25Retriever.fromDocuments(stored, { k, includeScore: true }).invoke(query);
    return found.map((doc) => ({ id: doc.id, score: doc.metadata.bm25Score }));
  },
  // The ensemble tells documents apart by their text, and returns no scores.
  async fuse({ rankings }) {
    const retrievers = rankings.map((ids) => ({ invoke: async () => ids.map((id) => ({ pageContent: id, metadata: {} })) }));
    const fused = await new EnsembleRetriever({ retrievers }).invoke('');
    return fused.map((doc, i) => ({ id: doc.pageContent, score: fused.length - i }));
  },
});
