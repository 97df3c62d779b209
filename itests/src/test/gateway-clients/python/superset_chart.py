"""Draws a chart in Superset's Explore page, in Chromium. It prints the rows under the chart.

Standard input holds the endpoint, and the argument names the file for a screenshot.
"""

import base64
import json
import pathlib
import re
import subprocess
import sys
import threading
import time

import requests
import werkzeug.serving

import superset_app

CHROMIUM_OPTIONS = [
    "--headless",
    # Its sandbox does not start under root.
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--window-size=1280,900",
]
PATIENCE_SECONDS = 120


class Browser:
    """The few WebDriver commands that are needed. An element is named by its XPath."""

    def __init__(self, driver):
        self.http = requests.Session()
        self.http.trust_env = False
        started = next(line for line in driver.stdout if "started successfully" in line)
        self.url = "http://127.0.0.1:" + re.search(r"port (\d+)", started)[1] + "/session"
        wanted = {
            "goog:chromeOptions": {"args": CHROMIUM_OPTIONS},
            "timeouts": {"implicit": PATIENCE_SECONDS * 1000},
        }
        self.url += "/" + self.call("POST", "", capabilities={"alwaysMatch": wanted})["sessionId"]

    def call(self, method, path, **body):
        answer = self.http.request(method, self.url + path, json=body if method == "POST" else None)
        assert answer.ok, f"{path} {body}: {answer.text}"
        return answer.json()["value"]

    def find(self, xpath):
        (element,) = self.call("POST", "/element", using="xpath", value=xpath).values()
        return "/element/" + element

    def click(self, xpath):
        self.call("POST", self.find(xpath) + "/click")

    def type(self, xpath, text):
        self.call("POST", self.find(xpath) + "/value", text=text)


def define_chart(api, endpoint):
    """Stores what the page's controls would set, and returns its key."""
    database = superset_app.add_database(api, "shop", host="127.0.0.1", **endpoint)
    table = {"database": database, "schema": "public", "table_name": "customers"}
    dataset = api.post("/api/v1/dataset/", json=table).json["id"]
    total = {"expressionType": "SIMPLE", "aggregate": "SUM", "column": {"column_name": "balance"}}
    controls = {
        "datasource": f"{dataset}__table",
        "viz_type": "echarts_timeseries_bar",
        "x_axis": "phone",
        "metrics": [{**total, "label": "SUM(balance)"}],
        "adhoc_filters": [
            {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": condition}
            for condition in ("phone like '131*%'", "balance > 0")
        ],
        "row_limit": 5,
        "show_legend": False,
    }
    form = {"datasource_id": dataset, "datasource_type": "table", "form_data": json.dumps(controls)}
    return api.post("/api/v1/explore/form_data", json=form).json["key"]


def draw(browser, site, chart_key):
    browser.call("POST", "/url", url=site + "/login/")
    for field, text in superset_app.ADMIN.items():
        browser.type(f"//input[@id='{field}']", text)
    browser.click("//input[@type='submit']")
    browser.find("//div[@id='app']")
    browser.call("POST", "/url", url=f"{site}/explore/?form_data_key={chart_key}")
    browser.find("//div[contains(@class, 'chart-container')]//canvas")
    browser.click("//div[@role='tab'][.='Results']")
    rows = browser.find("//table[.//td[contains(., '****')]]/tbody")
    print(browser.call("GET", rows + "/text"))
    # The bars grow for a second.
    time.sleep(2)


def main():
    app = superset_app.create_app()
    chart_key = define_chart(superset_app.logged_in(app), json.load(sys.stdin))
    server = werkzeug.serving.make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    driver = subprocess.Popen(
        ["/usr/bin/chromedriver", "--port=0"], stdout=subprocess.PIPE, stderr=sys.stderr, text=True
    )
    try:
        browser = Browser(driver)
        try:
            draw(browser, f"http://127.0.0.1:{server.port}", chart_key)
        finally:
            picture = browser.call("GET", "/screenshot")
            pathlib.Path(sys.argv[1]).write_bytes(base64.b64decode(picture))
            browser.call("DELETE", "")
    finally:
        driver.terminate()


main()
