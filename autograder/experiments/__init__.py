"""The handouts' experiments: training on trees and on named entities, and preparing their data."""
