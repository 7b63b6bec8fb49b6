// Sets the `PdfContent` of src/render/pdf/content.ts. Its strings are only ever shown: never evaluate one, and import nothing.
#let data = json(bytes(sys.inputs.content))

#let ink = rgb("1f1d1a")
#let muted = rgb("5f5a52")
#let alarm = rgb("a3271c")
#let tint = rgb("f4f1ea")
#let rule = rgb("c9c3b8")

#let direction(is-rtl) = if is-rtl { rtl } else { ltr }

// Lets a line break inside any word of `length` characters, and adds none to it. Scripts whose letters join stay whole.
#let breaking-words(length, body) = {
  show regex("[!-~\p{Latin}\p{Greek}\p{Cyrillic}]{" + str(length) + ",}"): word => {
    word.text.clusters().chunks(3).map(array.join).join(box())
  }
  body
}

// In a run of its own. Otherwise the PDF counts it as part of the letter before it, and a search misses that letter.
#let invisible(character) = text(fill: white, character)

// Notes

// Among thousands of notes, a link to each would cost a gigabyte or more.
#let is-huge = data.notes.len() > 2000

#let note-label(number) = label("note-" + str(number))

#let note-body(note) = {
  set text(fill: if note.failed { alarm } else { muted })
  for part in note.parts {
    if "link" in part {
      link(part.link, part.text)
    } else if part.rtl and part.text.starts-with(": ") {
      // A quotation keeps its own direction.
      ": " + invisible("\u{2067}") + part.text.slice(2) + invisible("\u{2069}")
    } else {
      part.text
    }
  }
}

#let note-entry(note) = {
  // File names and places run from left to right in any text.
  set text(size: 8.5pt, fill: muted, dir: ltr)
  set par(leading: 0.5em)
  let digits = str(data.notes.len()).len()
  let indent = digits * 0.5em + 0.6em
  let entry = par(hanging-indent: indent, box(width: indent, str(note.number)) + note-body(note))
  if is-huge { entry } else [#block(entry)#note-label(note.number)]
}

#let is-footnote(mark) = mark != none and mark.first and data.notesHeading == none

#let note-mark(mark, with-note) = {
  let note = data.notes.at(mark.number - 1)
  set text(fill: if note.failed { alarm } else { muted }, weight: "regular")
  if with-note and is-footnote(mark) {
    footnote(numbering: _ => str(mark.number), note-entry(note))
  } else if is-huge {
    super(str(mark.number))
  } else {
    link(note-label(mark.number), super(str(mark.number)))
  }
}

// The footnotes of a table's header, without marks. Inside the header they would be set again on each of its pages.
#let header-notes(header) = for line in header.cells {
  for (mark,) in line.sentences.filter(it => is-footnote(it.mark)) {
    place(footnote(numbering: _ => [], note-entry(data.notes.at(mark.number - 1))))
  }
}

#let note-list() = {
  heading(level: 2, data.notesHeading)
  columns(2, gutter: 10mm, for note in data.notes { block(spacing: 0.5em, note-entry(note)) })
}

// Words

#let span(it) = {
  let body = if it.kind == "code" {
    raw(it.text)
  } else if it.kind == "label" {
    text(fill: muted, emph(it.text))
  } else if it.kind == "field" {
    highlight(fill: rgb("fff200"), it.text)
  } else {
    it.text
  }
  let is-strong = it.at("strong", default: none)
  if is-strong == false or it.at("italic", default: false) { body = emph(body) }
  if is-strong == true { strong(body) } else { body }
}

// A mark that `hangs` takes no room, so that a column's figures stay in line.
#let sentence(it, is-rtl, hangs, with-note) = {
  let body = [#it.spans.map(span).join()]
  if it.failed { highlight(fill: rgb("fbe3df"), body) } else { body }
  if it.mark == none { return }
  // Otherwise a closing figure would take the note's number for its decimals, or for its power.
  if is-rtl == true { invisible("\u{200f}") }
  if hangs {
    box(width: 0pt, align(left, box(width: 3em, inset: (left: 0.15em), note-mark(it.mark, with-note))))
  } else {
    if it.spans.any(span => span.text.contains(regex("\d$"))) { "\u{202f}" }
    note-mark(it.mark, with-note)
  }
}

#let words(line, hangs: false, with-notes: true) = {
  [#line.sentences.map(it => sentence(it, line.rtl, hangs, with-notes)).join(" ")]
}

#let directed(line, body) = {
  set text(dir: direction(line.rtl)) if line.rtl != none
  body
}

// Tables

#let cell-inset = 5pt

#let mark-room(column) = if column.cited { (str(data.notes.len()).len() * 0.33 + 0.25) * text.size } else { 0pt }

// As a browser does it: each column gets room for its longest word, and the rest goes where lines are longest.
#let column-widths(columns, room) = {
  let width(column, sample) = measure(strong(sample)).width + mark-room(column) + 2 * cell-inset + 1pt
  let least = columns.map(column => calc.max(..column.words.map(word => width(column, word))))
  let most = columns.zip(least).map(((column, least)) => calc.max(least, width(column, column.line)))
  if least.sum() > room { return (tight: true, widths: least.map(each => each / least.sum() * room)) }
  if most.sum() <= room { return (tight: false, widths: most.map(each => each / most.sum() * room)) }
  // Columns that lack little get all of it, so that a date or an amount stays on one line.
  let widths = least
  let waiting = range(columns.len()).sorted(key: at => most.at(at) - least.at(at))
  for (served, at) in waiting.enumerate() {
    widths.at(at) += calc.min(most.at(at) - least.at(at), (room - widths.sum()) / (waiting.len() - served))
  }
  (tight: false, widths: widths)
}

// Typst hashes the arguments of each call, so a row is not given its whole table.
#let table-row(row, columns, is-rtl, is-header: false) = row.cells.zip(columns).map(((line, column)) => {
  let hangs = column.figures and not is-rtl
  let body = directed(line, block(words(line, hangs: hangs, with-notes: not is-header)))
  table.cell(
    breakable: row.breakable,
    align: (if column.figures or is-rtl { right } else { left }) + (if is-header { bottom } else { top }),
    inset: (y: cell-inset, left: cell-inset, right: cell-inset + if hangs { mark-room(column) } else { 0pt }),
    if is-header { strong(body) } else { body },
  )
})

#let table-block(it) = {
  set text(size: if it.wide { 8.5pt } else { 10pt }, dir: direction(it.rtl), number-width: "tabular")
  set par(leading: 0.5em)
  block(above: 1.2em, below: 1.8em, layout(room => {
    let (tight, widths) = column-widths(it.columns, room.width)
    let (header, ..rows) = it.rows
    let body = breaking-words(if tight { 7 } else { 25 }, table(
      columns: widths,
      stroke: (_, y) => (top: if y <= 1 { 0.7pt + ink } else { 0.4pt + rule }, bottom: 0.4pt + rule),
      fill: (_, y) => if y == 0 { tint },
      table.header(repeat: not header.breakable, ..table-row(header, it.columns, it.rtl, is-header: true)),
      ..rows.map(row => table-row(row, it.columns, it.rtl)).flatten(),
    ))
    let is-short = rows.len() <= 15 and measure(body, width: room.width).height < room.height / 3
    block(breakable: not is-short, block(sticky: true, spacing: 0pt, header-notes(header)) + body)
  }))
}

// Blocks

#let code-block(it) = {
  if it.caption != none { directed(it.caption, block(sticky: true, below: 0.6em, words(it.caption))) }
  set text(dir: ltr)
  block(width: 100%, fill: tint, inset: 8pt, radius: 2pt, raw(it.text, block: true, tab-size: 4))
}

// As wide as the text of an upright page, also on a page that lies on its side.
#let chart(it) = block(breakable: false, above: 1.6em, below: 1.6em, width: 100%, {
  if it.title != none { directed(it.title, block(below: 0.6em, strong(words(it.title)))) }
  layout(room => {
    let picture = image.with(bytes(it.svg), format: "svg", alt: it.alt)
    let full = picture(width: calc.min(room.width, 160mm))
    let tallest = 0.85 * room.height
    if measure(full).height > tallest { picture(height: tallest) } else { full }
  })
})

#let quotation(line) = {
  let side = if line.rtl == true { "right" } else { "left" }
  let body = block(width: 100%, stroke: ((side): 2pt + rule), inset: ((side): 1em, y: 0.3em), words(line))
  show quote: set block(spacing: 1.3em)
  directed(line, quote(block: true, body))
}

#let blocks(all) = for it in all {
  if it.kind == "heading" {
    directed(it.line, heading(level: it.level, words(it.line)))
  } else if it.kind == "paragraph" {
    directed(it.line, par(words(it.line)))
  } else if it.kind == "quotation" {
    quotation(it.line)
  } else if it.kind == "list" {
    let items = it.items.map(item => {
      set par(spacing: 0.8em)
      directed(item.line, block(width: 100%, words(item.line)))
      blocks(item.inside)
    })
    directed(it.items.first().line, if it.ordered { enum(start: it.start, ..items) } else { list(..items) })
  } else if it.kind == "table" {
    table-block(it)
  } else if it.kind == "chart" {
    chart(it)
  } else if it.kind == "code" {
    code-block(it)
  } else {
    panic("no way to set a " + it.kind)
  }
}

// Pages

#set document(title: data.title, author: "Copydesk", date: auto)
#set text(font: data.fonts, size: 11.5pt, fill: ink, lang: data.language, region: data.region, hyphenate: false)
#set par(leading: 0.68em, spacing: 1.15em)
#set list(indent: 0.6em, body-indent: 0.7em, spacing: 0.8em, marker: ("•", "–"))
#set enum(indent: 0.3em, body-indent: 0.6em, spacing: 0.8em)
#set super(typographic: false, size: 0.65em)
#set footnote.entry(separator: align(left, line(length: 25%, stroke: 0.5pt + rule)), gap: 0.45em, clearance: 1.4em)
#let margin-line(line) = if line != none {
  set text(size: 9pt, fill: muted)
  directed(line, align(center, block(spacing: 0.6em, words(line))))
}
#set page(paper: "a4", header: margin-line(data.header), footer: context {
  let numbers = counter(page).display("1 / 1", both: true)
  margin-line(data.footer)
  align(center, text(size: 9pt, fill: muted, dir: ltr, numbers))
})

// The bundled font for mathematics has these letters, but can't join them into words.
#show regex("\p{Devanagari}+"): set text(font: data.devanagariFonts, fallback: false)
#show raw: set text(font: ("DejaVu Sans Mono", ..data.fonts))
#show heading: set text(size: 11.5pt)
#show heading: set block(above: 1.6em, below: 0.8em)
#show heading: set par(leading: 0.45em)
#show heading.where(level: 1): set text(size: 22pt)
#show heading.where(level: 2): set text(size: 15pt)
#show heading.where(level: 3): set text(size: 12.5pt)
#show footnote.entry: it => it.note.body
#show: breaking-words.with(45)

// A table of more columns than A4 has room for gets wider paper.
#let landscape-width(blocks) = {
  let counts = blocks.filter(it => it.kind == "table").map(it => it.columns.len())
  calc.max(297mm, ..counts.map(count => count * 20mm + 36mm))
}

#for run in data.pages {
  set page(margin: 25mm) if not run.landscape
  set page(width: landscape-width(run.blocks), height: 210mm, margin: 18mm) if run.landscape
  pagebreak(weak: true)
  blocks(run.blocks)
}

#if data.notesHeading != none and data.notes.len() > 0 {
  set page(flipped: true, margin: 18mm)
  note-list()
}
