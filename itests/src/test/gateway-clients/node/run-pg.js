// Takes the steps of the cases on standard input with node-postgres, and prints what it sees.
const fs = require('fs');
const pg = require('pg');
const Cursor = require('pg-cursor');

const FETCH_SIZE = 7;

function show(results) {
  for (const result of [results].flat()) {
    console.log(result.command, result.rowCount);
    console.log(JSON.stringify(result.fields.map((field) => [field.name, field.dataTypeID])));
    result.rows.forEach((row) => console.log(JSON.stringify(row)));
  }
}

async function take(client, step, name) {
  if (step.verb === 'BIND') {
    let marks = 0;
    const text = step.text.replace(/\?/g, () => '$' + ++marks);
    for (const values of step.values) {
      show(await client.query({name, text, values}));
    }
  } else if (step.verb === 'FETCH') {
    const cursor = client.query(new Cursor(step.text));
    for (let rows; (rows = await cursor.read(FETCH_SIZE)).length > 0; ) {
      console.log(JSON.stringify(rows));
    }
    await cursor.close();
  } else {
    show(await client.query(step.text));
  }
}

async function main({endpoint, cases}) {
  for (const {name, steps} of cases) {
    console.log('==', name);
    const client = new pg.Client({host: '127.0.0.1', ...endpoint});
    await client.connect();
    for (const [index, step] of steps.entries()) {
      await take(client, step, `step ${index}`).catch((e) =>
        console.log('error', e.code, e.position, e.message));
    }
    await client.end();
  }
}

main(JSON.parse(fs.readFileSync(0, 'utf8')));
