/// The shortcuts that depend on how the Swift runtime lays out values, such as reading `"Sean"` from a `String`'s bits.
///
/// All but the first two have a portable twin that gives the same answers through documented API. The twins are used
/// where the layout is not the one assumed, and under `-DWHEREFORE_PORTABLE`, which `make test-portable` sets.
@usableFromInline package enum RuntimeLayout {
  /// The 16 bytes of a `String` that holds its text itself. For `"Sean"`, the first 4 are the text.
  @usableFromInline typealias InlineText = (words: (UInt64, UInt64), count: Int)

  /// The case of a one-byte enum without payloads that has this number: 0 gives the first.
  ///
  /// It has no twin, since no API lists such cases and the numbering is the same on every platform.
  package static func enumCase<Value>(numbered number: UInt8, of type: Value.Type) -> Value {
    unsafeBitCast(number, to: type)
  }

  /// The one value of a type that takes no room, such as an enum with a single case. It has no twin either.
  package static func onlyValue<Value>(of type: Value.Type) -> Value { unsafeBitCast((), to: type) }
}

#if _pointerBitWidth(_64) && _endian(little) && !os(Android) && !WHEREFORE_PORTABLE

  /// The elements of an array that someone else keeps alive: `object.members.borrowed`.
  @usableFromInline package typealias BorrowedArray<Element> = UnsafeBufferPointer<Element>

  extension Array {
    /// The elements, without counting a reference, which would stall on memory that is not cached yet.
    ///
    /// Use it only for arrays of structs. An array of objects may be a bridged `NSArray`, which lends a temporary copy.
    @inlinable @inline(__always) package var borrowed: BorrowedArray<Element> { withUnsafeBufferPointer { $0 } }
  }

  extension RuntimeLayout {
    /// The text of a string of up to 15 bytes. Nil for a string on the heap, and for one bridged from an `NSString`.
    @inlinable @inline(__always) static func inlineText(of text: String) -> InlineText? {
      let words = unsafeBitCast(text, to: (UInt64, UInt64).self)
      // The last byte has the flags in its high half and the count in its low half.
      let inlineFlag: UInt64 = 1 << 61
      guard words.1 & inlineFlag != 0 else { return nil }
      return (words, Int((words.1 >> 56) & 0xF))
    }

    /// The string for up to 15 bytes of ASCII, made from its bits. Nil for any other text.
    @inlinable @inline(__always) static func inlineString(from bytes: UnsafeBufferPointer<UInt8>) -> String? {
      guard bytes.count <= 15 else { return nil }
      let (low, high) = bytes.shortWords
      guard (low | high) & 0x8080_8080_8080_8080 == 0 else { return nil }
      // The flags say that the text is inline and ASCII, and that there is nothing to release.
      let flagsAndCount = 0xE0 | UInt64(truncatingIfNeeded: bytes.count)
      return unsafeBitCast((low, high | flagsAndCount << 56), to: String.self)
    }

    /// A quick test that is true only of strings with the same bytes. It may be false of them too.
    @inlinable @inline(__always) static func areIdentical(_ left: String, _ right: String) -> Bool {
      left._isIdentical(to: right)
    }

    /// Calls `body` with the address of an optional's value, or gives nil if it has none.
    @inlinable @inline(__always) package static func withAddress<Wrapped, Result, Failure>(
      ofValueIn optional: UnsafePointer<Wrapped?>, _ body: (UnsafeRawPointer) throws(Failure) -> Result
    ) throws(Failure) -> Result? {
      guard optional.pointee != nil else { return nil }
      // An optional keeps its value at its own address.
      return try body(UnsafeRawPointer(optional))
    }

    /// Where an element lies, for prefetching. The index need not be valid.
    @inlinable @inline(__always) package static func address<Element>(
      ofElement index: Int, in array: BorrowedArray<Element>
    ) -> UnsafeRawPointer? {
      guard let first = array.baseAddress else { return nil }
      return UnsafeRawPointer(first + index)
    }

    /// Where an array keeps its count, for prefetching: two words before its elements.
    @inlinable @inline(__always) package static func address<Element>(ofCountIn array: BorrowedArray<Element>)
      -> UnsafeRawPointer?
    {
      UnsafeRawPointer(array.baseAddress)?.advanced(by: -2 &* MemoryLayout<Int>.size)
    }

    /// The address that one word of a value seems to hold, for prefetching, or else the value's own.
    @inlinable @inline(__always) package static func likelyReferent(inWord index: Int, of value: UnsafeRawPointer)
      -> Int
    {
      let word = value.loadUnaligned(fromByteOffset: index &* MemoryLayout<Int>.size, as: Int.self)
      // A string keeps flags in the top byte of its reference.
      let address = word & Int(truncatingIfNeeded: UInt64.max >> 8)
      // Nothing is allocated in the first megabyte, and a process's addresses have 47 bits.
      return address > 1 << 20 && address >> 47 == 0 ? address : Int(bitPattern: value)
    }
  }

#else

  /// The elements of an array, held by a counted reference: `object.members.borrowed`.
  @usableFromInline package typealias BorrowedArray<Element> = [Element]

  extension Array {
    @inlinable package var borrowed: BorrowedArray<Element> { self }
  }

  extension KeyTags {
    package func position(of key: ExactString, tag: UInt8, among members: BorrowedArray<QueryObject.Member>) -> Int? {
      members.withUnsafeBufferPointer { position(of: key, tag: tag, among: $0) }
    }
  }

  extension RuntimeLayout {
    @inlinable static func inlineText(of text: String) -> InlineText? { nil }

    @inlinable static func inlineString(from bytes: UnsafeBufferPointer<UInt8>) -> String? { nil }

    @inlinable static func areIdentical(_ left: String, _ right: String) -> Bool { left.utf8.elementsEqual(right.utf8) }

    package static func withAddress<Wrapped, Result, Failure>(
      ofValueIn optional: UnsafePointer<Wrapped?>, _ body: (UnsafeRawPointer) throws(Failure) -> Result
    ) throws(Failure) -> Result? {
      guard let value = optional.pointee else { return nil }
      return try withUnsafePointer(to: value) { address throws(Failure) in try body(UnsafeRawPointer(address)) }
    }

    package static func address<Element>(ofElement index: Int, in array: BorrowedArray<Element>) -> UnsafeRawPointer? {
      nil
    }

    package static func address<Element>(ofCountIn array: BorrowedArray<Element>) -> UnsafeRawPointer? { nil }

    package static func likelyReferent(inWord index: Int, of value: UnsafeRawPointer) -> Int { Int(bitPattern: value) }
  }

#endif
