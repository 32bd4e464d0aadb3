import Foundation
import WhereforeStore

/// Two ways of doing one job gave different answers.
struct Disagreement: Error {}

/// The first lines of a file.
func lines(of path: String, count: Int) throws -> [String] {
  let data = try Data(contentsOf: URL(fileURLWithPath: path), options: .alwaysMapped)
  return data.split(separator: 0x0A, maxSplits: count).prefix(count).map { String(decoding: $0, as: UTF8.self) }
}

func objects(in path: String, count: Int) throws -> [QueryObject] {
  try lines(of: path, count: count).map { try QueryObject(json: $0) }
}

/// What all the threads of the process have used.
func cpuMicroseconds() -> Double {
  var now = timespec()
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now)
  return Double(now.tv_sec) * 1e6 + Double(now.tv_nsec) / 1e3
}

extension [Double] {
  var median: Double { sorted()[count / 2] }
}
