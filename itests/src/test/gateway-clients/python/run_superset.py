"""SQL Lab, through the API that its page calls."""

import functools

import runner
import superset_app

api = superset_app.logged_in(superset_app.create_app())


class Failure(Exception):
    pass


def checked(answer):
    if answer.status_code != 200:
        raise Failure(answer.json)
    return answer.json


@functools.cache
def database_id(**endpoint):
    return superset_app.add_database(api, f"port {endpoint['port']}", **endpoint)


class Superset:
    Error = Failure

    def __init__(self, **endpoint):
        self.id = database_id(**endpoint)

    def close(self):
        pass

    def error(self, e):
        return e

    def query(self, sql):
        request = {"database_id": self.id, "schema": "public", "sql": sql}
        result = checked(api.post("/api/v1/sqllab/execute/", json=request))
        print([(column["name"], column["type"]) for column in result["columns"]])
        runner.show(row.values() for row in result["data"])
        estimate = checked(api.post("/api/v1/sqllab/estimate/", json=request))
        print([list(each) for each in estimate["result"]])

    def reflect(self, table):
        database = f"/api/v1/database/{self.id}"
        print(checked(api.get(f"{database}/tables/?q=(schema_name:public)")))
        described = checked(api.get(f"{database}/table_metadata/?schema=public&name={table}"))
        print(described["columns"], described["primaryKey"], described["comment"])


runner.main(Superset)
