// USearch's graph under its cosine metric. The argument is its quantization: f32 or bf16.
import { Index } from 'usearch';
import { serve } from './serve.js';

let index;
let ids;

await serve({
  index_vectors({ vectors }) {
    index = new Index({ dimensions: vectors[0].vector.length, metric: 'cos', quantization: process.argv[2] });
    ids = vectors.map((v) => v.id);
    // One thread builds the same graph each time.
    vectors.forEach((v, key) => index.add(BigInt(key), Float32Array.from(v.vector), 1));
  },
  search_vector({ vector, k }) {
    const { keys, distances } = index.search(Float32Array.from(vector), k, 1);
    return Array.from(keys, (key, i) => ({ id: ids[key], score: 1 - distances[i] }));
  },
});
