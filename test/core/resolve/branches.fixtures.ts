// Types that come out of a branch, a test or a loop.
export const branches: Record<string, string> = {
  "Kotlin: values of if, when and try, and early returns": `
    // file: Main.kt
    class Item { fun «=price»price() = 1 }
    val Item.double: Int get() = «price»price()
    fun run(a: Item, any: Any, vararg all: Item) {
      val first = if (ok) a else null
      val second = when (kind) {
        1 -> a
        else -> null
      }
      val third = try { a } catch (e: Exception) { null }
      first?.«price»price()
      second?.«price»price()
      third?.«price»price()
      all.forEach { it.«price»price() }
      if (any !is Item) return
      any.«price»price()
    }`,
  "Swift: conditional values and where clauses": `
    // file: Main.swift
    class Item { func «=price»price() {} }
    func run<T>(a: Item, other: T) where T: Item {
      let first = ok ? a : a
      first.«price»price()
      other.«price»price()
    }`,
  "Dart: conditional, awaited and tested values": `
    // file: main.dart
    class Item { void «=price»price() {} }
    void run(Item? a, Future<Item> later, Object any) async {
      final first = ok ? null : a;
      first?.«price»price();
      (a ?? first).«price»price();
      (await later).«price»price();
      if (any is Item) any.«price»price();
      (any as Item).«price»price();
    }`,
  "Java: the value of a switch": `
    // file: Item.java
    class Item {
      void «=price»price() {}
      void run(Item a) { var first = switch (kind) { default -> a; }; first.«price»price(); }
    }`,
  "Scala: a cast": `
    // file: Item.scala
    class Item {
      def «=price»price(): Int = 1
      def run(any: Any) = any.asInstanceOf[Item].«price»price()
    }`,
  "PHP: tested and cloned values": `
    // file: main.php
    <?php
    class Item { function «=price»price() {} }
    function run(Item $a, $any) {
      (clone $a)->«price»price();
      if ($any instanceof Item && $a) { $any->«price»price(); }
      $any->«?price»price();
    }`,
  "C#: queries and copies": `
    // file: Main.cs
    record Item { public int «=price»Price() => 1; }
    class Main {
      void Run(Item a, Item[] all) {
        var prices = from item in all select item.«price»Price();
        (a with { }).«price»Price();
      }
    }`,
  "Go: keys, channels and tables of cases": `
    // file: hub.go
    package hub
    type Client struct{}
    func (c *Client) «=send»send() {}
    func run(clients map[*Client]bool, byName map[string]*Client, joined chan *Client, last atomic.Pointer[Client]) {
      for client := range clients { client.«send»send() }
      for _, client := range byName { client.«send»send() }
      select { case client := <-joined: client.«send»send() }
      (<-joined).«send»send()
      last.Load().«send»send()
      for _, test := range []struct{ client *Client }{{nil}} { test.client.«send»send() }
    }`,
};
