// elasticlunr with its default settings.
import elasticlunr from 'elasticlunr';
import { body, serve } from './serve.js';

let index;

const add = ({ docs }) => docs.forEach((doc) => index.addDoc({ id: doc.id, body: body(doc) }));

await serve({
  index(request) {
    index = elasticlunr((made) => made.addField('body'));
    add(request);
  },
  add,
  delete: ({ ids }) => ids.forEach((id) => index.removeDocByRef(id)),
  search: ({ query, k }) => index.search(query, { fields: { body: {} } }).slice(0, k).map(({ ref, score }) => ({ id: ref, score })),
});
