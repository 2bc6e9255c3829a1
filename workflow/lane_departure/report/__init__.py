"""The reports, the page of events, and the sentences that the terminal shows.

A report is first made as an outline, a list of plain blocks (see `page.py`), in English or Chinese.
`main.py` and `paper.py` hold the two outlines. `html.py`, `pdf.py`, `word.py`, `workbook.py` and
`latex.py` each render an outline in one format.
"""
