import pandas
import sqlalchemy

import runner


class Pandas:
    Error = sqlalchemy.exc.DBAPIError

    def __init__(self, **endpoint):
        self.engine = sqlalchemy.create_engine(runner.postgres_url(**endpoint, driver="+psycopg2"))
        self.close = self.engine.dispose

    def error(self, e):
        return e.orig

    def query(self, sql):
        show(pandas.read_sql_query(sqlalchemy.text(sql), self.engine))

    def fetch(self, sql):
        with self.engine.connect().execution_options(stream_results=True) as connection:
            for frame in pandas.read_sql_query(sql, connection, chunksize=runner.FETCH_SIZE):
                show(frame)

    def reflect(self, table):
        show(pandas.read_sql_table(table, self.engine).sort_values("id"))


def show(frame):
    print(dict(frame.dtypes))
    runner.show(frame.itertuples(index=False))


runner.main(Pandas)
