//! The arithmetic of SPSA, as OpenBench and fishtest do it.

use darkswitch::chess::Rng;

use crate::lab::games::subject::Parameter;

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The stability constant A, as a share of the iterations.
const STABILITY: f64 = 0.1;

/// The probe distance and the learning rate of iteration `k`, counted from 1, of `total`.
fn gains(parameter: &Parameter, k: u64, total: u64) -> (f64, f64) {
    let Parameter { is_whole, c_end, r_end, .. } = *parameter;
    let (k, total) = (k as f64, total as f64);
    // A shorter probe would often give both sides the same integer.
    let c = (c_end * (total / k).powf(GAMMA)).max(if is_whole { 0.5 } else { 0.0 });
    let stability = STABILITY * total;
    let a = r_end * c_end.powi(2) * ((stability + total) / (stability + k)).powf(ALPHA);
    (c, a / (c * c))
}

/// The state of a run. It follows from the seed and the results so far, which is how a run resumes.
pub struct Schedule {
    parameters: Vec<Parameter>,
    theta: Vec<f64>,
    seed: u64,
    done: u64,
    total: u64,
}

impl Schedule {
    pub fn new(parameters: &[Parameter], total: u64, seed: u64) -> Self {
        let theta = parameters.iter().map(|parameter| parameter.start).collect();
        Self { parameters: parameters.to_vec(), theta, seed, done: 0, total }
    }

    pub fn done(&self) -> u64 {
        self.done
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// The iterations that are left get the gains of a run of `total`.
    pub fn lengthen(&mut self, total: u64) {
        self.total = total;
    }

    /// Keeps the parameter with this index within a narrower range, which holds its start.
    pub fn confine(&mut self, index: usize, [min, max]: [f64; 2]) {
        self.parameters[index].min = min;
        self.parameters[index].max = max;
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn theta(&self) -> &[f64] {
        &self.theta
    }

    /// For each parameter, this iteration's direction, and the fraction that rounds its probes.
    fn draws(&self) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut rng = Rng::stream(!self.seed, self.done);
        std::iter::repeat_with(move || (if rng.below(2) == 0 { 1.0 } else { -1.0 }, rng.unit()))
    }

    /// The values of the two sides that play the next iteration.
    pub fn probes(&self) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|side| {
            let probe = |((parameter, theta), (delta, fraction)): ((&Parameter, _), (f64, f64))| {
                let (c, _) = gains(parameter, self.done + 1, self.total);
                let value: f64 = theta + side * c * delta;
                parameter.rounded(if parameter.is_whole {
                    (value + fraction).floor()
                } else {
                    value
                })
            };
            self.parameters.iter().zip(&self.theta).zip(self.draws()).map(probe).collect()
        })
    }

    /// Ends an iteration in which the first side's wins exceeded its losses by `lead`.
    pub fn advance(&mut self, lead: i32) {
        let draws = self.draws();
        self.done += 1;
        for ((parameter, theta), (delta, _)) in
            self.parameters.iter().zip(&mut self.theta).zip(draws)
        {
            let (c, r) = gains(parameter, self.done, self.total);
            *theta = (*theta + r * c * f64::from(lead) * delta).clamp(parameter.min, parameter.max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARGIN: Parameter = Parameter {
        name: String::new(),
        is_whole: true,
        start: 75.0,
        min: 30.0,
        max: 150.0,
        c_end: 5.0,
        r_end: 0.002,
    };

    #[test]
    fn the_worked_example() {
        for (k, c, r, change) in [
            (1, 10.045464, 0.00208616, 0.062869),
            (500, 5.362583, 0.00250434, 0.040289),
            (1000, 5.0, 0.002, 0.03),
        ] {
            let gains = gains(&MARGIN, k, 1000);
            assert!((gains.0 - c).abs() < 1e-6 && (gains.1 - r).abs() < 1e-8, "{gains:?}");
            let mut schedule = Schedule::new(&[MARGIN], 1000, 1);
            (1..k).for_each(|_| schedule.advance(0));
            let [first, second] = schedule.probes();
            schedule.advance(3);
            let towards_first = (first[0] - second[0]).signum();
            assert!((schedule.theta()[0] - 75.0 - towards_first * change).abs() < 1e-6);
        }
    }

    #[test]
    fn values_move_to_the_optimum_and_keep_to_their_range() {
        let fast = Parameter { r_end: 0.05, ..MARGIN };
        let mut schedule = Schedule::new(&[fast.clone(), fast], 2000, 7);
        while schedule.done() < 2000 {
            let probes = schedule.probes();
            assert!(probes.iter().flatten().all(|value| (30.0..=150.0).contains(value)));
            let [first, second] = probes.map(|values| -(values[0] - 110.0).abs() - values[1]);
            schedule.advance(((first - second) as i32).signum());
        }
        let theta = schedule.theta();
        assert!((theta[0] - 110.0).abs() < 4.0 && theta[1] < 33.0, "{theta:?}");
    }
}
