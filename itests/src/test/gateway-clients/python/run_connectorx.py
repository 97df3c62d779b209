import connectorx

import runner


class ConnectorX:
    Error = RuntimeError

    def __init__(self, **endpoint):
        self.url = runner.postgres_url(**endpoint)

    def close(self):
        pass

    def error(self, e):
        return e

    def read(self, sql, **options):
        runner.show_arrow(connectorx.read_sql(self.url, sql, return_type="arrow", **options))

    def query(self, sql):
        self.read(sql, protocol="binary")
        self.read(sql, protocol="csv")

    def fetch(self, sql):
        self.read(sql, protocol="cursor")
        # It asks for the key's range, and reads each part of that on a connection of its own.
        parts = connectorx.read_sql(self.url, sql, partition_on="id", partition_num=3)
        runner.show(parts.sort_values("id").itertuples(index=False))


runner.main(ConnectorX)
