import Dispatch
import WhereforeCore

/// Scans one input on several threads, and hands on its hits in order.
///
/// Each chunk is cut where a row seems to start, such as at a `{` after a newline, and scanned on that guess. The
/// guess is checked when the chunks before it are done. If it was wrong, the chunk is scanned again together with what
/// they left over.
package final class RowStream: @unchecked Sendable {
  private let input: any ByteInput
  private let program: Program
  private let settings: ScanSettings

  private let reading = Lock()
  /// What was read past the last cut.
  private var carried: [UInt8] = []
  private var chunksRead = 0
  private var isExhausted = false

  private let state = Lock()
  private var spare: [Chunk] = []
  private var scanned: [Int: Result<Chunk, QueryError>] = [:]
  private var chunksDone = 0
  private var isDelivering = false
  private var isStopped = false
  private var guess: Guess?
  /// Bounds the chunks that are read but not delivered.
  private let vacancies = DispatchSemaphore(value: 0)

  /// Only the thread that is delivering touches these.
  private var sequence: ChunkSequence
  private var failure: (any Error)?

  /// How to find the start of a row, and what the structure is there: `},{"objectId"`, inside an array.
  private struct Guess {
    let seam: Seam
    let framing: Framing
  }

  /// Gives false if `take` did, and so the input was not read to its end.
  @discardableResult
  package static func scan(
    _ input: any ByteInput, with program: Program, settings: ScanSettings, take: (Hits) throws -> Bool
  ) throws -> Bool {
    try withoutActuallyEscaping(take) { take in
      let stream = RowStream(input, program, settings, take)
      let threads = max(1, min(settings.threads, 32))
      for _ in 0..<2 * threads { stream.vacancies.signal() }
      // Small inputs end before a second thread would have started.
      while stream.guess == nil || threads == 1, stream.work() {}
      if !stream.isStopped { DispatchQueue.concurrentPerform(iterations: threads) { _ in while stream.work() {} } }
      stream.sequence.take = nil
      if let failure = stream.failure { throw failure }
      return !stream.sequence.wasCutShort
    }
  }

  private init(
    _ input: any ByteInput, _ program: Program, _ settings: ScanSettings, _ take: @escaping (Hits) throws -> Bool
  ) {
    self.input = input
    self.program = program
    self.settings = settings
    sequence = ChunkSequence(file: input.name, program: program, settings: settings, take: take)
  }

  /// Reads and scans one chunk. False when there are no more.
  private func work() -> Bool {
    vacancies.wait()
    let (chunk, guess, isStopped) = state.holding { (spare.popLast() ?? Chunk(), self.guess, self.isStopped) }
    guard !isStopped, let (number, result) = reading.holding({ read(into: chunk, guess: guess) }) else {
      vacancies.signal()
      return false
    }
    if let framing = chunk.opening {
      ChunkScanner.scan(chunk, from: framing, with: program, settings: settings, sample: nil)
    }
    state.holding { scanned[number] = result }
    deliver()
    return true
  }

  private func read(into chunk: Chunk, guess: Guess?) -> (Int, Result<Chunk, QueryError>)? {
    guard !isExhausted else { return nil }
    defer { chunksRead += 1 }
    chunk.truncate(to: 0)
    chunk.append(carried)
    chunk.opening = carried.isEmpty ? nil : guess?.framing
    carried.removeAll(keepingCapacity: true)
    do { try chunk.fill(from: input, length: settings.chunkBytes) } catch {
      isExhausted = true
      chunk.opening = nil
      return (chunksRead, .failure(error))
    }
    isExhausted = chunk.isLast
    // A pipe that has paused after a whole line is not kept waiting for the next.
    let isPaused = chunk.count < settings.chunkBytes && chunk.bytes.last == UInt8(ascii: "\n")
    if !chunk.isLast, !isPaused, let seam = guess?.seam, let cut = chunk.bytes.lastOffset(of: seam.bytes) {
      carried += chunk.bytes[(cut + seam.rowOffset)...]
      chunk.truncate(to: cut + seam.rowOffset)
    }
    return (chunksRead, .success(chunk))
  }

  /// Delivers the chunks that are next in order, unless another thread is doing so.
  private func deliver() {
    var isMine = false
    while let next = state.holding({ nextToDeliver(isMine: &isMine) }) {
      var goesOn = false
      do { goesOn = try !isStopped && sequence.add(next) } catch { failure = error }
      let learnt = sequence.seam.map { Guess(seam: $0, framing: sequence.framingAtRow) }
      state.holding {
        if case .success(let chunk) = next { spare.append(chunk) }
        chunksDone += 1
        isStopped = !goesOn
        guess = learnt
      }
      vacancies.signal()
    }
  }

  /// The chunk that is next in order, if it has been scanned. `isMine` is whether this thread is the one delivering.
  private func nextToDeliver(isMine: inout Bool) -> Result<Chunk, QueryError>? {
    guard isMine || !isDelivering else { return nil }
    let next = scanned.removeValue(forKey: chunksDone)
    isMine = next != nil
    isDelivering = isMine
    return next
  }
}

extension UnsafeBufferPointer<UInt8> {
  fileprivate func lastOffset(of needle: [UInt8]) -> Int? {
    stride(from: count - needle.count, through: 0, by: -1).first {
      self[$0] == needle[0] && self[$0...].starts(with: needle)
    }
  }
}
