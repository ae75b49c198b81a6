//! Symmetric matrices, and the little algebra that a regression needs.

/// The entries of a vector that are not zero. An index may come more than once.
pub type Sparse = [(usize, f64)];

#[derive(Clone, Debug, Default)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    // Four sums at once, which the compiler may not do unasked: it would change the rounding.
    let (left_fours, left_rest) = left.as_chunks::<4>();
    let (right_fours, right_rest) = right.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in left_fours.iter().zip(right_fours) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + left_rest.iter().zip(right_rest).map(|(a, b)| a * b).sum::<f64>()
}

impl Matrix {
    fn from_fn(size: usize, cell: impl Fn(usize, usize) -> f64) -> Self {
        Self { size, cells: (0..size * size).map(|at| cell(at / size, at % size)).collect() }
    }

    /// The sum of `weight` x xᵀ over the terms that `each` hands to its argument.
    pub fn sum_of_squares(size: usize, each: impl FnOnce(&mut dyn FnMut(f64, &Sparse))) -> Self {
        let mut half = vec![0.0; size * size];
        each(&mut |weight, x| {
            for (place, &(row, left)) in x.iter().enumerate() {
                let cells = &mut half[row * size..][..size];
                let factor = weight * left;
                cells[row] += factor * left / 2.0;
                x[..place].iter().for_each(|&(column, right)| cells[column] += factor * right);
            }
        });
        Self::from_fn(size, |row, column| half[row * size + column] + half[column * size + row])
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }

    pub fn plus_diagonal(mut self, diagonal: &[f64]) -> Self {
        let cells = self.cells.iter_mut().step_by(self.size + 1);
        cells.zip(diagonal).for_each(|(cell, more)| *cell += more);
        self
    }

    /// xᵀ M x.
    pub fn quadratic(&self, x: &Sparse) -> f64 {
        let of_row = |&(row, left): &(usize, f64)| {
            let cells = self.row(row);
            left * x.iter().map(|&(column, right)| cells[column] * right).sum::<f64>()
        };
        x.iter().map(of_row).sum()
    }

    /// M `filling` M.
    pub fn sandwich(&self, filling: &Self) -> Self {
        let half = Self::from_fn(self.size, |row, column| dot(self.row(row), filling.row(column)));
        Self::from_fn(self.size, |row, column| dot(half.row(row), self.row(column)))
    }

    /// For a positive definite matrix.
    pub fn cholesky(mut self) -> Cholesky {
        for row in 0..self.size {
            for column in 0..=row {
                let known = dot(&self.row(row)[..column], &self.row(column)[..column]);
                let rest = self.row(row)[column] - known;
                self.cells[row * self.size + column] = if column == row {
                    rest.max(f64::MIN_POSITIVE).sqrt()
                } else {
                    rest / self.row(column)[column]
                };
            }
        }
        Cholesky(self)
    }
}

/// The lower triangle L of a matrix M = L Lᵀ.
pub struct Cholesky(Matrix);

impl Cholesky {
    /// The x for which M x is `vector`.
    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let Self(lower) = self;
        for row in 0..lower.size {
            vector[row] =
                (vector[row] - dot(&lower.row(row)[..row], &vector[..row])) / lower.row(row)[row];
        }
        for row in (0..lower.size).rev() {
            vector[row] /= lower.row(row)[row];
            let (earlier, solved) = vector.split_at_mut(row);
            earlier.iter_mut().zip(lower.row(row)).for_each(|(x, cell)| *x -= cell * solved[0]);
        }
        vector
    }

    pub fn inverse(&self) -> Matrix {
        let size = self.0.size;
        let unit = |one| (0..size).map(|at| f64::from(at == one)).collect();
        Matrix { size, cells: (0..size).flat_map(|row| self.solve(unit(row))).collect() }
    }
}
