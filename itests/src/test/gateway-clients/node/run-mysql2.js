// Takes the steps of the cases on standard input with mysql2, and prints what it sees.
const fs = require('fs');
const mysql = require('mysql2/promise');

function show([rows, fields]) {
  if (fields === undefined) {
    console.log('count', rows.affectedRows);
  } else if (Array.isArray(fields[0])) {
    fields.forEach((each, index) => show([rows[index], each]));
  } else {
    console.log(JSON.stringify(fields.map((field) => field.name)));
    rows.forEach((row) => console.log(JSON.stringify(row)));
  }
}

async function take(connection, step, endpoint) {
  if (step.verb === 'BIND' || step.verb === 'BINARY') {
    for (const values of step.verb === 'BIND' ? step.values : [[]]) {
      show(await connection.execute(step.text, values));
    }
  } else if (step.verb === 'RESET') {
    const {user, password, database} = endpoint;
    await connection.changeUser({user, password, database});
  } else {
    show(await connection.query(step.text));
  }
}

async function main({endpoint, cases}) {
  for (const {name, steps} of cases) {
    console.log('==', name);
    const connection = await mysql.createConnection(
      {host: '127.0.0.1', ...endpoint, multipleStatements: true, supportBigNumbers: true});
    for (const step of steps) {
      await take(connection, step, endpoint).catch((e) => console.log('error', e.sqlState, e.message));
    }
    await connection.end();
  }
}

main(JSON.parse(fs.readFileSync(0, 'utf8')));
