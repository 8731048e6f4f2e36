"""The one text that every generator is given, in no generator's syntax."""

from collections import namedtuple


def kind(name, fields):
    return namedtuple(name, fields, defaults=[None] * len(fields.split()))


# Within a line. Plain text is a str, and a run of parts is a list.
Bold = kind("Bold", "text")
Italic = kind("Italic", "text")
Literal = kind("Literal", "text")
Struck = kind("Struck", "text")
Raised = kind("Raised", "text")
Lowered = kind("Lowered", "text")
Link = kind("Link", "text page")
Math = kind("Math", "tex")
Footnote = kind("Footnote", "text")
Icon = kind("Icon", "is_tick")

# Blocks. A str or a list is a paragraph.
Code = kind("Code", "language text")
TitledCode = kind("TitledCode", "language text title")
NumberedCode = kind("NumberedCode", "language text")
Diff = kind("Diff", "language text")
Diagram = kind("Diagram", "text")
Formula = kind("Formula", "tex")
Steps = kind("Steps", "items")
Tasks = kind("Tasks", "items")
Terms = kind("Terms", "items")
Tabs = kind("Tabs", "panels")
Notice = kind("Notice", "level text")
TitledNotice = kind("TitledNotice", "level text title")
Details = kind("Details", "summary text")
Table = kind("Table", "rows")
Bullets = kind("Bullets", "items")
Quotation = kind("Quotation", "text")
Picture = kind("Picture", "file description")

Page = kind("Page", "title opening sections")

PROGRAM = "def fare(age):\n    if age < 12:\n        return 0\n\n    return 650"
TICK, CROSS = Icon(True), Icon(False)

FEATURES = {
    "Emphasis": [
        ["Boarding closes ", Bold("ten minutes"), " before the ferry leaves, and ", Italic("never"),
         " later. Set ", Literal("max_wait"), " to change that."]],
    "Corrections": [["A return ticket costs ", Struck("12"), " 6.50 until the end of March."]],
    "Powers": [["The tank holds 10", Raised("6"), " litres of H", Lowered("2"), "O when full."]],
    "Steps": [
        "Do these in order, on the day before you travel.",
        Steps([["Choose a crossing."], ["Reserve a seat:", Code("bash", "tides book --seat 14")],
               ["Print the ticket."]])],
    "Nested lists": [
        "Luggage is stowed by its size.",
        Bullets([["Small bags stay with you."],
                 ["Large ones go below:", Bullets([["Trunks"], ["Prams"]])]])],
    "Quotations": [
        "The notice on the pier is short.", Quotation("Time and tide wait for no one.")],
    "Pictures": [
        "The berths are numbered from the north.", Picture("pier.svg", "A plan of the pier"),
        "The office is at the south end."],
    "Tasks": [
        "The crew ticks these off before each crossing.",
        Tasks([(True, "Count the passengers"), (False, "Raise the ramp")])],
    "Terms": [
        Terms([("Ebb", "The water falls, and the crossing is slower."),
               ("Flood", "The water rises, and the crossing is quicker.")])],
    "Tabs": [
        "Install the client with the package manager that you already use.",
        Tabs([("npm", Code("bash", "npm install tides")),
              ("yarn", Code("bash", "yarn add tides"))]),
        "Either command takes about a minute."],
    "Tabs of text": [
        "Where you wait depends on how you came.",
        Tabs([("On foot", "Wait in the hall until the bell rings."),
              ("By car", "Queue in the second lane, with the engine off.")]),
        "The crew will wave you on."],
    "Titled code": [
        "Save this beside the timetable.",
        TitledCode("python", "harbour = 7\nberth = 8", "settings.py")],
    "Numbered code": [
        "Children travel free, as the third line shows.", NumberedCode("python", PROGRAM)],
    "Changed lines": [
        "Raise the number of attempts when the sea is rough.",
        Diff("python", " port = 80\n-retries = 1\n+retries = 3")],
    "Notices": [
        Notice("note", "Bicycles travel on the lower deck."),
        "Dogs may sit anywhere.",
        Notice("warning", "The ramp is slippery after rain."),
        "Hold the rail as you board."],
    "Titled notices": [
        TitledNotice("warning", "A cancelled booking cannot be restored.", "Lost seats"),
        "The client asks before it cancels one."],
    "Collapsed text": [
        Details("Winter crossings", "From November the ferry makes four crossings a day."),
        "The summer timetable has nine."],
    "Figures": [
        "Fares are in pounds, for one adult.",
        Table([["Route", "Minutes", "Fare"], ["North", "12", "6.50"], ["South", "45", "18.00"]])],
    "Icons": [
        "The two tickets differ in what they include.",
        Table([["Extra", "Saver", "Flexible"], ["Reserved seat", CROSS, TICK],
               ["Bicycle", TICK, CROSS]])],
    "Code in cells": [
        "Two settings change what the client prints.",
        Table([["Setting", "Meaning"],
               [Literal("max_wait"), ["Minutes, and ", Bold("not"), " hours"]],
               [Literal("format"), "How a ticket is laid out"]])],
    "Mathematics": [
        ["The load is ", Math("w = m g"), " at rest, and the time of a crossing is this:"],
        Formula(r"t = \frac{d}{\sqrt{v_{0}^{2} + 1}}"),
        "Both ignore the current."],
    "Diagrams": [
        "A booking passes through two states.", Diagram("graph LR\n  Held --> Paid")],
    "Footnotes": [
        ["The pier was rebuilt in 1987", Footnote("A storm had taken the old one."),
         " and has stood since."]],
}

DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"/>'

PAGES = {
    "index": Page(
        "Tides handbook",
        ["Tides books seats on the harbour ferry from the command line. Start with the ",
         Link("guide to booking", "guide"), ", and look up the ", Link("winter fares", "fares"),
         " before you pay."], {}),
    "guide": Page(
        "Booking a crossing",
        "This guide follows one booking from the timetable to the ramp, with all its choices.",
        FEATURES),
    "fares": Page(
        "Winter fares",
        ["From November every crossing costs the same, whatever the hour. The ",
         Link("handbook", "index"), " says how to pay."], {}),
}

# A class, which each tool for reference manuals is given in its own language.
Member = kind("Member", "name summary parameters returns since deprecated")

CLASS = Member("Ferry", "A boat that carries passengers across the harbour.")
CONSTRUCTOR = Member("new", "Makes an empty ferry that lies at its berth.",
                     {"seats": "how many people may sit down"})
BOARD = Member("board", "Lets a group of passengers walk on.",
               {"adults": "those who pay a fare", "children": "those who travel free"},
               returns="the number of places that remain", since="1.2.0")
SOUND = Member("sound", "Blows the horn once before leaving.", {},
               since="1.4.0", deprecated="The harbour forbids horns at night.")

# A service, for the tools that read OpenAPI.
Operation = kind("Operation", "method path summary description")

OPERATIONS = [
    *(Operation("GET", f"/{things}", f"List the {things}", f"Gives all {things}, newest first.")
      for things in "ferries routes harbours berths crossings fares tides bookings".split()),
    Operation("POST", "/bookings", "Reserve a seat", "Holds the seat for ten minutes."),
    Operation("DELETE", "/bookings/{number}", "Cancel a booking", "Frees the seat at once."),
]


def described(member):
    """What a manual says of a member, in the usual order."""
    parameters = [part for pair in (member.parameters or {}).items() for part in pair]
    return [member.summary, *parameters, *filter(None, [member.returns])]
