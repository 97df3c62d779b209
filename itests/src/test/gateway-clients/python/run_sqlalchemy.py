import sqlalchemy

import runner


class SqlAlchemy:
    Error = sqlalchemy.exc.DBAPIError

    def __init__(self, **endpoint):
        url = runner.postgres_url(**endpoint, driver="+psycopg2")
        self.engine = sqlalchemy.create_engine(url, pool_pre_ping=True, future=True)
        self.close = self.engine.dispose

    def error(self, e):
        return e.orig

    def bind(self, sql, runs=((),), **options):
        statement = sqlalchemy.text(runner.marks(sql, ":p{}")).execution_options(**options)
        with self.engine.connect() as connection:
            for values in runs:
                named = {f"p{number}": value for number, value in enumerate(values, 1)}
                result = connection.execute(statement, named)
                print(list(result.keys()))
                runner.show(result)

    query = bind

    def fetch(self, sql):
        self.bind(sql, stream_results=True, max_row_buffer=runner.FETCH_SIZE)

    def reflect(self, name):
        inspector = sqlalchemy.inspect(self.engine)
        print(sorted(inspector.get_table_names()), inspector.get_view_names())
        print(inspector.get_indexes(name), inspector.get_table_comment(name))
        table = sqlalchemy.Table(name, sqlalchemy.MetaData(), autoload_with=self.engine)
        print(repr(table))
        with self.engine.connect() as connection:
            runner.show(connection.execute(table.select().order_by(table.c.id).limit(3)))


runner.main(SqlAlchemy)
