"""The Python that runs in the browser, under Pyodide. It travels with the site."""
